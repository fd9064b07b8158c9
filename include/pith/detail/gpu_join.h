/* Joins partial results on a GPU, by the binary tree over neighbours, eight levels of it per block. */

/* The join of the `count` values from `first`, at most one per thread; the identity if there are none. */
PITH_FUNCTION PITH_VALUE_ PITH_K_(_join_block_)(pith_group_ pith_block, PITH_GLOBAL PITH_VALUE_ *pith_first,
                                                pith_index pith_count)
{
    PITH_VALUE_ pith_value = PITH_IDENTITY_;
    if (pith_block.rank_ < pith_count)
        pith_value = pith_first[pith_block.rank_];
    PITH_UNROLL_STEPS_
    for (int pith_step = 1; pith_step < PITH_CHUNK_LANES_; pith_step *= 2) {
        PITH_VALUE_ pith_other = pith_value;
        PITH_GROUP_FETCH_(pith_block, PITH_VALUE_, pith_other, pith_block.rank_ ^ pith_step, 2 * pith_step);
        if (pith_block.rank_ + pith_step < pith_count)
            pith_value = PITH_JOINED_(pith_value, pith_other);
    }
    return pith_value; /* meaningful in thread 0 */
}

PITH_ENTRY_(PITH_CHUNK_LANES_) PITH_K_ENTRY_(_helper_)(PITH_SIGNATURE_)
{
    PITH_AWAIT_TURN_;
    PITH_SLOTS_(pith_slots, PITH_CHUNK_LANES_);
    const pith_group_ pith_block = pith_group_of_(PITH_CHUNK_LANES_, 1, pith_slots);
    const pith_tree_ pith_tree = pith_packed.tree_;
    const pith_index pith_first = pith_block_(0) * PITH_CHUNK_LANES_;
    const PITH_VALUE_ pith_value = PITH_K_(_join_block_)(
        pith_block, PITH_PARTIALS_ + pith_tree.from_ + pith_first, pith_tree.units_ - pith_first);
    if (pith_block.rank_ == 0) {
        if (pith_tree.finishes_) {
            PITH_STORE_RESULT_
        } else {
            PITH_PARTIALS_[pith_tree.to_ + pith_block_(0)] = pith_value;
        }
    }
}
