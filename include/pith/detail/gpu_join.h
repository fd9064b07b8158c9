/* Joins partial results on a GPU, by the binary tree over neighbours, eight levels of it per block. */

/* The value of the thread `pith_step` further on, for those that join it. A value of several words would take
 * two barriers for each pair of them, so between warps it goes whole through `pith_parcels`, one place each.
 */
PITH_FUNCTION PITH_VALUE_ PITH_K_(_partner_)(pith_group_ pith_block, PITH_SCRATCH PITH_VALUE_ *pith_parcels,
                                             PITH_VALUE_ pith_value, int pith_step, bool pith_gives,
                                             bool pith_takes)
{
    if (!PITH_HAS_PARCELS_ || pith_step < pith_k_warp_) {
        PITH_GROUP_FETCH_(pith_block, PITH_VALUE_, pith_value, pith_block.rank_ ^ pith_step, 2 * pith_step);
        return pith_value;
    }
    if (pith_gives)
        pith_parcels[pith_block.rank_] = pith_value;
    pith_block_barrier_();
    if (pith_takes) /* a choice between the two would put both in memory */
        pith_value = pith_parcels[pith_block.rank_ + pith_step];
    return pith_value;
}

/* The join of the `count` values from `first`, at most one per thread; the identity if there are none. */
PITH_FUNCTION PITH_VALUE_ PITH_K_(_join_block_)(pith_group_ pith_block,
                                                PITH_SCRATCH PITH_VALUE_ *pith_parcels,
                                                PITH_GLOBAL PITH_VALUE_ *pith_first, pith_index pith_count)
{
    PITH_VALUE_ pith_value = PITH_IDENTITY_;
    if (pith_block.rank_ < pith_count)
        pith_value = pith_first[pith_block.rank_];
    PITH_UNROLL_STEPS_
    for (int pith_step = 1; pith_step < PITH_CHUNK_LANES_; pith_step *= 2) {
        const int pith_low = pith_block.rank_ & (2 * pith_step - 1);
        const PITH_VALUE_ pith_other = PITH_K_(_partner_)(pith_block, pith_parcels, pith_value, pith_step,
                                                          pith_low == pith_step, pith_low == 0);
        if (pith_low == 0 && pith_block.rank_ + pith_step < pith_count)
            pith_value = PITH_JOINED_(pith_value, pith_other);
    }
    return pith_value; /* meaningful in thread 0 */
}

PITH_ENTRY_(PITH_CHUNK_LANES_) PITH_K_ENTRY_(_helper_)(PITH_SIGNATURE_)
{
    PITH_AWAIT_TURN_;
    PITH_SLOTS_(pith_slots, PITH_CHUNK_LANES_);
    PITH_PARCELS_(pith_parcels);
    const pith_group_ pith_block = pith_group_of_(PITH_CHUNK_LANES_, 1, pith_slots);
    const pith_tree_ pith_tree = pith_packed.tree_;
    const pith_index pith_first = pith_block_(0) * PITH_CHUNK_LANES_;
    const PITH_VALUE_ pith_value =
        PITH_K_(_join_block_)(pith_block, pith_parcels, PITH_PARTIALS_ + pith_tree.from_ + pith_first,
                              pith_tree.units_ - pith_first);
    if (pith_block.rank_ == 0) {
        if (pith_tree.finishes_) {
            PITH_STORE_RESULT_
        } else {
            PITH_PARTIALS_[pith_tree.to_ + pith_block_(0)] = pith_value;
        }
    }
}
