/* Reductions and scans in a team whose bits do not depend on its size; docs/reproducibility.md has their
 * orders. In each round, rank r of the group has term `done + r` of `count`.
 *
 * Included once for each reducer, with the macros of tree_scan.h and PITH_G_START_. */
#include <pith/detail/tree_scan.h>

/* ---- A reduction. Lane l is part l / owners of rank l % owners. Only the lanes with a term are used. ----
 */

PITH_FUNCTION void PITH_G_(_add_)(PITH_G_TYPE_ *part, PITH_G_TYPE_ term)
{
    *part = PITH_G_JOIN_(*part, term);
}

/* Joins this round's terms to their lanes. */
PITH_FUNCTION void PITH_G_(_collect_)(pith_group_ group, PITH_G_TYPE_ *parts, PITH_G_TYPE_ term,
                                      pith_index done, pith_index count)
{
    const int owners = PITH_OWNERS_(group.size_);
    PITH_UNROLL_STEPS_
    for (int first = 0; first < group.size_; first += owners) {
        const int source = first + (int)((group.rank_ - done) & (owners - 1));
        const PITH_G_TYPE_ fetched =
            PITH_G_(_of_rank_)(group, term, source < group.size_ ? source : 0, group.size_);
        PITH_G_TYPE_ *const part = parts + (uint32_t)(done + source) % PITH_CHUNK_LANES_ / (uint32_t)owners;
        if (group.rank_ < owners && source < group.size_ && done + source < count)
            PITH_G_(_add_)(part, fetched);
    }
}

PITH_FUNCTION void PITH_G_(_open_)(pith_group_ group, PITH_G_TYPE_ *parts, pith_index count,
                                   bool in_registers)
{
    parts[0] = PITH_G_START_;
    PITH_EACH_HELD_(k, PITH_CHUNK_LANES_ / PITH_OWNERS_(group.size_), pith_parts_among_(group, count),
                    in_registers, parts[k] = PITH_G_START_);
}

/* Gives every rank the result. */
PITH_FUNCTION PITH_G_TYPE_ PITH_G_(_close_)(pith_group_ group, PITH_G_TYPE_ *parts, pith_index count,
                                            bool in_registers)
{
    const int owners = PITH_OWNERS_(group.size_), rank = group.rank_ & (owners - 1);
    int used = pith_lanes_used_(count);
    PITH_UNROLL
    for (int upper = PITH_CHUNK_LANES_ / 2; upper >= owners; upper /= 2) {
        const int pairs = (used - upper - rank + owners - 1) / owners;
        PITH_EACH_HELD_(k, upper / owners, pairs, in_registers,
                        if (k < pairs) parts[k] = PITH_G_JOIN_(parts[k], parts[k + upper / owners]));
        used = pith_min(used, upper);
    }
    PITH_G_TYPE_ own = parts[0];
    PITH_UNROLL_STEPS_
    for (int upper = owners / 2; upper > 0; upper /= 2) {
        const PITH_G_TYPE_ other =
            PITH_G_(_of_rank_)(group, own, rank ^ upper, owners == group.size_ ? 2 * upper : group.size_);
        const PITH_G_TYPE_ low = rank & upper ? other : own, high = rank & upper ? own : other;
        own = (rank & (upper - 1)) + upper < used ? PITH_G_JOIN_(low, high) : low;
        used = pith_min(used, upper);
    }
    return owners == group.size_ ? own : PITH_G_(_of_rank_)(group, own, 0, group.size_);
}

/* ---- A scan. `blocks[k]` is the block that bit k of `done` stands for, and `above[k]` the join of those of
 * the higher bits. A round need not be aligned, so a block may begin before it. ---- */

typedef struct {
    PITH_G_TYPE_ total, blocks[PITH_SCAN_LEVELS_], above[PITH_SCAN_LEVELS_];
} PITH_G_(_carry_);

PITH_FUNCTION void PITH_G_(_begin_scan_)(PITH_G_(_carry_) * carry, pith_index count)
{
    carry->total = PITH_G_START_;
    for (int level = 0; count >> level > 0; ++level)
        carry->above[level] = PITH_G_START_;
}

/* Takes this rank's term, and gives what comes before it. */
PITH_FUNCTION PITH_G_TYPE_ PITH_G_(_scan_round_)(pith_group_ group, PITH_G_(_carry_) * carry,
                                                 PITH_G_TYPE_ held, pith_index done, pith_index count)
{
    const pith_index end = pith_min(done + group.size_, count), own = pith_min(done + group.rank_, end - 1);
    const int top = 63 - pith_clz64((uint64_t)(done ^ end));
    for (int level = 0; level < top; ++level) {
        const pith_index step = (pith_index)1 << level;
        const PITH_G_TYPE_ earlier =
            PITH_G_(_of_rank_)(group, held, (int)pith_max(own - step - done, 0), group.size_);
        if ((~own & (2 * step - 1)) == 0)
            held = PITH_G_JOIN_(own - step >= done ? earlier : carry->blocks[level], held);
    }
    PITH_G_TYPE_ before = carry->total = carry->above[top];
    for (int level = top; level >= 0; --level) {
        const pith_index step = (pith_index)1 << level, last = (own & -step) - 1;
        const PITH_G_TYPE_ block =
            PITH_G_(_of_rank_)(group, held, (int)pith_max(last - done, 0), group.size_);
        if (own & step)
            before = PITH_G_JOIN_(before, last >= done ? block : carry->blocks[level]);
        carry->above[level] = carry->total;
        if (end & step) {
            carry->blocks[level] =
                PITH_G_(_of_rank_)(group, held, (int)((end & -step) - 1 - done), group.size_);
            carry->total = PITH_G_JOIN_(carry->total, carry->blocks[level]);
        }
    }
    return before;
}

#undef PITH_G_
#undef PITH_G_TYPE_
#undef PITH_G_JOIN_
#undef PITH_G_START_
