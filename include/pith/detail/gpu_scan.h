/* A scan on a GPU. If pith_k_tile_x_ gives the terms per thread, it takes one pass; see gpu_look_back.h.
 * Otherwise each block owns a span of the range: the helper finds every span's total, and then the kernel
 * scans each span, starting from the join of the earlier ones. */

#include <pith/detail/gpu_look_back.h>

PITH_ENTRY_(PITH_CHUNK_LANES_) PITH_K_ENTRY_(_helper_)(PITH_SIGNATURE_)
{
    PITH_AWAIT_TURN_;
    PITH_SLOTS_(pith_slots, PITH_CHUNK_LANES_);
    const pith_group_ pith_block = pith_group_of_(PITH_CHUNK_LANES_, 1, pith_slots);
    const pith_index pith_span = pith_packed.tree_.chunk_; /* whole: the last span needs no total */
    /* Neighbouring threads take neighbouring terms, unless the terms must be joined in their order. */
    const pith_index pith_turns = pith_span / PITH_CHUNK_LANES_,
                     pith_stride = PITH_K_ORDERED_ ? 1 : PITH_CHUNK_LANES_;
    const pith_index pith_first = pith_packed.box_.begin_[2] + pith_block_(0) * pith_span +
                                  pith_block.rank_ * (PITH_K_ORDERED_ ? pith_turns : 1);
    PITH_VALUE_ pith_value = PITH_IDENTITY_;
    for (pith_index pith_done = 0; pith_done < pith_turns; pith_done += PITH_SCAN_RUN_) {
        PITH_UNROLL
        for (int pith_u = 0; pith_u < PITH_SCAN_RUN_; ++pith_u)
            PITH_BODY_(pith_first + (pith_done + pith_u) * pith_stride,
                       false PITH_K_ARGUMENTS_(PITH_IN_VALUE_));
    }
    PITH_GROUP_JOIN_(pith_block, CUSTOM, PITH_VALUE_, pith_value);
    if (pith_block.rank_ == 0)
        PITH_PARTIALS_[pith_block_(0)] = pith_value;
}

PITH_ENTRY_(pith_k_threads_) PITH_K_ENTRY_(_kernel_)(PITH_SIGNATURE_)
{
    PITH_AWAIT_TURN_;
    PITH_SLOTS_(pith_slots, PITH_CHUNK_LANES_);
    PITH_SHARED_ PITH_VALUE_ pith_stages[pith_k_tile_x_ ? pith_k_threads_ * pith_k_tile_x_ : 1];
    PITH_SHARED_ PITH_VALUE_ pith_sums[pith_k_tile_x_ ? 2 * pith_k_threads_ / 32 : 1];
    const pith_tree_ pith_tree = pith_packed.tree_;

    if (pith_k_tile_x_) {
#include <pith/detail/gpu_look_back_tile.h>
        return;
    }

    const pith_group_ pith_block = pith_group_of_(PITH_CHUNK_LANES_, 1, pith_slots);
    const pith_index pith_first = pith_packed.box_.begin_[2] + pith_block_(0) * pith_tree.chunk_;
    const pith_index pith_terms =
        pith_min(pith_tree.chunk_, pith_tree.terms_ - pith_block_(0) * pith_tree.chunk_);

    PITH_VALUE_ pith_carry = PITH_IDENTITY_;
    const pith_index pith_each = (pith_block_(0) + PITH_CHUNK_LANES_ - 1) / PITH_CHUNK_LANES_;
    for (pith_index pith_earlier = pith_block.rank_ * pith_each;
         pith_earlier < pith_min((pith_block.rank_ + 1) * pith_each, pith_block_(0)); ++pith_earlier)
        pith_carry = PITH_JOINED_(pith_carry, PITH_PARTIALS_[pith_earlier]);
    PITH_GROUP_JOIN_(pith_block, CUSTOM, PITH_VALUE_, pith_carry);

    for (pith_index pith_done = 0; pith_done < pith_terms; pith_done += PITH_SCAN_RUN_ * PITH_CHUNK_LANES_) {
        const pith_index pith_run = pith_done + pith_block.rank_ * PITH_SCAN_RUN_;
        PITH_VALUE_ pith_value = PITH_IDENTITY_;
        PITH_UNROLL
        for (int pith_u = 0; pith_u < PITH_SCAN_RUN_; ++pith_u)
            if (pith_run + pith_u < pith_terms)
                PITH_BODY_(pith_first + pith_run + pith_u, false PITH_K_ARGUMENTS_(PITH_IN_VALUE_));

        PITH_VALUE_ pith_round = pith_value;
        pith_value = PITH_IDENTITY_;
        PITH_BUTTERFLY_(pith_block, CUSTOM, PITH_VALUE_, pith_round, pith_value);
        pith_value = PITH_JOINED_(pith_carry, pith_value);
        pith_carry = PITH_JOINED_(pith_carry, pith_round);

        PITH_UNROLL
        for (int pith_u = 0; pith_u < PITH_SCAN_RUN_; ++pith_u)
            if (pith_run + pith_u < pith_terms)
                PITH_BODY_(pith_first + pith_run + pith_u, true PITH_K_ARGUMENTS_(PITH_IN_VALUE_));
    }
    if (pith_block.rank_ == 0 && pith_block_(0) == pith_tree.units_ - 1) {
        const PITH_VALUE_ pith_value = pith_carry;
        PITH_STORE_RESULT_
    }
}
