/* The order of a scan among the ranks of a group, which docs/reproducibility.md promises. A block is an
 * aligned run of 2^k terms, joined as a binary tree. What comes before a term is the join, from the largest
 * on, of the blocks that the bits of its number give.
 *
 * Included once for each reducer, with PITH_G_(suffix) for a name, PITH_G_TYPE_ and PITH_G_JOIN_(a, b). */

PITH_FUNCTION PITH_G_TYPE_ PITH_G_(_of_rank_)(pith_group_ group, PITH_G_TYPE_ value, int rank, int reach)
{
    PITH_GROUP_FETCH_(group, PITH_G_TYPE_, value, rank, reach);
    return value;
}

/* For `size` ranks, a power of two, with a term each. Gives each the largest block that ends with its own. */
PITH_FUNCTION PITH_G_TYPE_ PITH_G_(_sweep_up_)(pith_group_ group, int size, PITH_G_TYPE_ held)
{
    PITH_UNROLL_STEPS_
    for (int step = 1; step < size; step *= 2) {
        const PITH_G_TYPE_ earlier = PITH_G_(_of_rank_)(group, held, group.rank_ & ~step, 2 * step);
        if ((~group.rank_ & (2 * step - 1)) == 0)
            held = PITH_G_JOIN_(earlier, held);
    }
    return held;
}

/* From those blocks and what comes before them all: what comes before the term of `rank`. */
PITH_FUNCTION PITH_G_TYPE_ PITH_G_(_sweep_down_)(pith_group_ group, int size, int rank, PITH_G_TYPE_ held,
                                                 PITH_G_TYPE_ before)
{
    PITH_UNROLL_STEPS_
    for (int step = size / 2; step > 0; step /= 2) {
        const PITH_G_TYPE_ block =
            PITH_G_(_of_rank_)(group, held, (rank & -2 * step) + step - 1, group.size_);
        if (rank & step)
            before = PITH_G_JOIN_(before, block);
    }
    return before;
}
