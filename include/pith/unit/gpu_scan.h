/* A scan on a GPU. If pith_k_tile_x_ gives the terms per thread, it takes one pass (see gpu_relay.h) and
 * fetches pith_k_tile_y_ tiles ahead. Otherwise each block owns a span of the range: the helper finds every
 * span's total, and then the kernel scans each span, starting from the join of the earlier ones. */

#include <pith/unit/gpu_relay.h>

PITH_ENTRY_(PITH_CHUNK_LANES_) PITH_K_(_helper_)(PITH_SIGNATURE_)
{
    PITH_SLOTS_(pith_slots, PITH_CHUNK_LANES_);
    const pith_group_ pith_block = pith_group_of_(PITH_CHUNK_LANES_, 1, pith_slots);
    const pith_index pith_span = pith_packed.tree_.chunk_; /* whole: the last span needs no total */
    const pith_index pith_first = pith_packed.box_.begin_[2] + pith_block_(0) * pith_span + pith_block.rank_;
    PITH_VALUE_ pith_value = PITH_IDENTITY_;
    for (pith_index pith_done = 0; pith_done < pith_span; pith_done += PITH_SCAN_RUN_ * PITH_CHUNK_LANES_) {
        PITH_UNROLL
        for (int pith_u = 0; pith_u < PITH_SCAN_RUN_; ++pith_u)
            PITH_BODY_(pith_first + pith_done + pith_u * PITH_CHUNK_LANES_,
                       false PITH_K_ARGUMENTS_(PITH_IN_VALUE_));
    }
    PITH_GROUP_JOIN_(pith_block, CUSTOM, PITH_VALUE_, pith_value);
    if (pith_block.rank_ == 0)
        PITH_PARTIALS_[pith_block_(0)] = pith_value;
}

PITH_ENTRY_(pith_k_threads_) PITH_K_(_kernel_)(PITH_SIGNATURE_)
{
    PITH_SLOTS_(pith_slots, PITH_CHUNK_LANES_);
    PITH_SHARED_ PITH_VALUE_ pith_stages[pith_k_tile_x_ ? pith_k_threads_ * pith_k_tile_x_ : 1];
    PITH_SHARED_ PITH_VALUE_ pith_sums[pith_k_tile_x_ ? 2 * pith_k_threads_ / 32 : 1];
    const pith_tree_ pith_tree = pith_packed.tree_;

    if (pith_k_tile_x_) {
        const pith_group_ pith_warp = pith_group_of_(32, 1, pith_slots);
        const pith_relay_ pith_relay = {(PITH_GLOBAL volatile uint64_t *)(pith_fault_ + pith_tree.from_ / 4),
                                        pith_tree.units_, (uint32_t)pith_tree.to_};
        PITH_SCRATCH PITH_VALUE_ *const pith_stage = pith_stages + pith_thread_() / 32 * 32 * pith_k_tile_x_;
        const pith_index pith_tile = pith_tree.first_ + pith_block_(0);
        const pith_index pith_term =
            pith_tile * pith_tree.chunk_ + pith_thread_() / 32 * 32 * pith_k_tile_x_ + pith_warp.rank_;
        const pith_index pith_at = pith_packed.box_.begin_[2] + pith_term;
        const bool pith_is_last = pith_tile == pith_tree.units_ - 1;
        PITH_VALUE_ pith_value, pith_so_far;

        /* A warp's threads visit neighbouring indices, and in a whole tile there is no test between the
         * visits. */
#define PITH_VISIT_ROWS_(visit)                                                     \
    if (pith_is_last) {                                                             \
        _Pragma("unroll 1") for (int pith_u = 0; pith_u < pith_k_tile_x_; ++pith_u) \
            visit(pith_term + 32 * pith_u < pith_tree.terms_);                      \
    } else {                                                                        \
        PITH_UNROLL                                                                 \
        for (int pith_u = 0; pith_u < pith_k_tile_x_; ++pith_u)                     \
            visit(true);                                                            \
    }
#define PITH_STAGED_ pith_stage[32 * pith_u + pith_warp.rank_]
#define PITH_BODY_IF_(inside, last) \
    ((inside) ? PITH_BODY_(pith_at + 32 * pith_u, last PITH_K_ARGUMENTS_(PITH_IN_VALUE_)) : (void)0)
#define PITH_FIND_TERM_(inside) \
    pith_value = PITH_IDENTITY_, PITH_BODY_IF_(inside, false), PITH_STAGED_ = pith_value
#define PITH_WRITE_(inside) pith_value = PITH_JOINED_(pith_before, PITH_STAGED_), PITH_BODY_IF_(inside, true)

        /* Blocks spend much of their time waiting, so each asks for a later tile's data to keep the memory
         * busy. */
#define PITH_FETCH_AHEAD_(T, view, pace)                                                                  \
    for (int pith_byte = 64 * pith_thread_();                                                             \
         pith_byte < pith_k_threads_ * pith_k_tile_x_ * (int)sizeof(T) * (pace);                          \
         pith_byte += 64 * pith_k_threads_)                                                               \
        pith_prefetch_one((PITH_GLOBAL const char *)(PITH_BUFFER_(const T, view) + pith_later * (pace)) + \
                          pith_byte);
        PITH_UNUSED_ const pith_index pith_later =
            pith_packed.box_.begin_[2] + (pith_tile + pith_k_tile_y_) * pith_tree.chunk_;
        if (pith_k_tile_y_ && pith_tile + pith_k_tile_y_ < pith_tree.units_ - 1) {
            PITH_K_READS_(PITH_FETCH_AHEAD_)
        }
        PITH_VISIT_ROWS_(PITH_FIND_TERM_)
        const PITH_VALUE_ pith_before =
            PITH_K_(_relay_)(pith_relay, pith_warp, pith_tile, pith_stage, pith_sums, &pith_so_far);
        PITH_VISIT_ROWS_(PITH_WRITE_)
        if (pith_is_last && pith_thread_() == 0) {
            pith_value = pith_so_far;
            PITH_STORE_RESULT_
        }
        return;
    }

    const pith_group_ pith_block = pith_group_of_(PITH_CHUNK_LANES_, 1, pith_slots);
    const pith_index pith_first = pith_packed.box_.begin_[2] + pith_block_(0) * pith_tree.chunk_;
    const pith_index pith_terms =
        pith_min(pith_tree.chunk_, pith_tree.terms_ - pith_block_(0) * pith_tree.chunk_);

    PITH_VALUE_ pith_carry = PITH_IDENTITY_;
    for (pith_index pith_earlier = pith_block.rank_; pith_earlier < pith_block_(0);
         pith_earlier += PITH_CHUNK_LANES_)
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
        pith_value = pith_carry;
        PITH_BUTTERFLY_(pith_block, CUSTOM, PITH_VALUE_, pith_round, pith_value);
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
