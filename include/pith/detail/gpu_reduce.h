/* A reduction over a range on a GPU: one block per chunk, one thread per lane. */

PITH_ENTRY_(PITH_CHUNK_LANES_) PITH_K_ENTRY_(_kernel_)(PITH_SIGNATURE_)
{
    PITH_AWAIT_TURN_;
    PITH_SLOTS_(pith_slots, PITH_CHUNK_LANES_);
    PITH_PARCELS_(pith_parcels);
    const pith_group_ pith_block = pith_group_of_(PITH_CHUNK_LANES_, 1, pith_slots);
    const pith_box_ pith_box = pith_packed.box_;
    const pith_tree_ pith_tree = pith_packed.tree_;
    pith_index pith_unit = pith_unit_(pith_box, 2);
    const pith_index pith_first = (pith_tree.first_ + pith_unit) * pith_tree.chunk_;
    const int pith_terms = (int)pith_min(pith_tree.chunk_, pith_tree.terms_ - pith_first);
    PITH_VALUE_ pith_value = PITH_IDENTITY_;

#if PITH_K_RANK_ == 1
    /* With no test between them, the loads of four terms are all in flight at once. */
    const pith_index pith_base = pith_box.begin_[2] + pith_first;
    int pith_done = 0;
    for (; pith_done + 4 * PITH_CHUNK_LANES_ <= pith_terms; pith_done += 4 * PITH_CHUNK_LANES_) {
        const pith_index pith_at = pith_base + pith_done + pith_block.rank_;
        PITH_UNROLL
        for (int pith_u = 0; pith_u < 4; ++pith_u)
            PITH_BODY_(pith_at + pith_u * PITH_CHUNK_LANES_ PITH_K_ARGUMENTS_(PITH_IN_VALUE_));
    }
#pragma unroll 1
    for (int pith_t = pith_done + pith_block.rank_; pith_t < pith_terms; pith_t += PITH_CHUNK_LANES_)
        PITH_BODY_(pith_base + pith_t PITH_K_ARGUMENTS_(PITH_IN_VALUE_));
#else
    const pith_digits_ pith_digits = pith_packed.digits_;
    pith_place_ pith_place = pith_place_of_(pith_first + pith_block.rank_, pith_digits, PITH_K_RANK_);
    for (int pith_t = pith_block.rank_; pith_t < pith_terms; pith_t += PITH_CHUNK_LANES_) {
        const pith_index pith_i = pith_coordinate_(pith_place, pith_digits, 0);
        const pith_index pith_j = pith_coordinate_(pith_place, pith_digits, 1);
        const pith_index pith_k = pith_coordinate_(pith_place, pith_digits, 2);
        if (!pith_k_tiled_ ||
            (pith_i < pith_box.extent_[0] && pith_j < pith_box.extent_[1] && pith_k < pith_box.extent_[2]))
            PITH_BODY_(PITH_K_INDICES_(pith_box.begin_[0] + pith_i, pith_box.begin_[1] + pith_j,
                                       pith_box.begin_[2] + pith_k) PITH_K_ARGUMENTS_(PITH_IN_VALUE_));
        pith_place = pith_next_place_(pith_place, pith_digits, PITH_K_RANK_);
    }
#endif

    /* Each lane of the lower half joins its twin in the upper half; only thread 0's result is used. */
    PITH_UNROLL_STEPS_
    for (int pith_half = PITH_CHUNK_LANES_ / 2; pith_half > 0; pith_half /= 2) {
        const int pith_side = pith_block.rank_ / pith_half;
        if (pith_half >= pith_k_warp_ || pith_block.rank_ < pith_k_warp_)
            pith_value =
                PITH_JOINED_(pith_value, PITH_K_(_partner_)(pith_block, pith_parcels, pith_value, pith_half,
                                                            pith_side == 1, pith_side == 0));
    }

    /* Where blocks can see each other's writes, the last of each 256 to finish joins them, and so on up:
     * that saves launching the helper. */
    PITH_GLOBAL PITH_VALUE_ *pith_level = PITH_PARTIALS_;
    if (pith_k_nvidia_ && pith_tree.finishes_) {
        PITH_GLOBAL uint32_t *pith_tickets = pith_fault_ + PITH_TICKETS_OFFSET_ / 4;
        for (pith_index pith_units = pith_tree.units_; pith_units > 1;) {
            const pith_index pith_parent = pith_unit / PITH_CHUNK_LANES_;
            const pith_index pith_count =
                pith_min(pith_units - pith_parent * PITH_CHUNK_LANES_, PITH_CHUNK_LANES_);
            if (pith_block.rank_ == 0)
                pith_level[pith_unit] = pith_value;
            if (!pith_arrives_last_(pith_block, pith_tickets + pith_parent, (uint32_t)pith_count))
                return;
            pith_value = PITH_K_(_join_block_)(pith_block, pith_parcels,
                                               pith_level + pith_parent * PITH_CHUNK_LANES_, pith_count);
            pith_level += pith_units;
            pith_units = (pith_units + PITH_CHUNK_LANES_ - 1) / PITH_CHUNK_LANES_;
            pith_tickets += pith_units;
            pith_unit = pith_parent;
        }
    }
    if (pith_block.rank_ == 0) {
        if (pith_tree.finishes_) {
            PITH_STORE_RESULT_
        } else {
            pith_level[pith_unit] = pith_value;
        }
    }
}
