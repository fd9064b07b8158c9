/* A scan on a GPU. A block takes a tile of terms. If pith_k_tile_x_ gives the terms per thread, that takes
 * one pass; see gpu_look_back.h. Otherwise the helper finds each tile's total, and in a second call the
 * blocks of those, before the kernel scans the tiles. The tiles have a place beyond the last term, for the
 * total. */

#define PITH_G_ PITH_K_
#define PITH_G_TYPE_ PITH_VALUE_
#define PITH_G_JOIN_ PITH_JOINED_
#include <pith/detail/tree_scan.h>
#undef PITH_G_
#undef PITH_G_TYPE_
#undef PITH_G_JOIN_

#include <pith/detail/term_scan.h>

#include <pith/detail/gpu_look_back.h>

/* Declares this thread's run of terms, as blocks, and the largest block that ends with it. */
#define PITH_SUM_UP_TILE_                                                                             \
    const pith_index pith_tile = pith_tree.first_ + pith_block_(0);                                   \
    const pith_index pith_term = (pith_tile * PITH_CHUNK_LANES_ + pith_block.rank_) * PITH_SCAN_RUN_; \
    PITH_VALUE_ pith_run[PITH_SCAN_RUN_];                                                             \
    PITH_UNROLL                                                                                       \
    for (int pith_u = 0; pith_u < PITH_SCAN_RUN_; ++pith_u) {                                         \
        PITH_VALUE_ pith_value = PITH_IDENTITY_;                                                      \
        if (pith_term + pith_u < pith_tree.terms_)                                                    \
            PITH_BODY_(pith_packed.box_.begin_[2] + pith_term + pith_u,                               \
                       false PITH_K_ARGUMENTS_(PITH_IN_VALUE_));                                      \
        pith_run[pith_u] = pith_value;                                                                \
    }                                                                                                 \
    PITH_K_(_sum_up_)(pith_run, PITH_SCAN_RUN_);                                                      \
    const PITH_VALUE_ pith_held =                                                                     \
        PITH_K_(_sweep_up_)(pith_block, PITH_CHUNK_LANES_, pith_run[PITH_SCAN_RUN_ - 1])

PITH_ENTRY_(PITH_CHUNK_LANES_) PITH_K_ENTRY_(_helper_)(PITH_SIGNATURE_)
{
    PITH_AWAIT_TURN_;
    PITH_SLOTS_(pith_slots, PITH_CHUNK_LANES_);
    const pith_group_ pith_block = pith_group_of_(PITH_CHUNK_LANES_, 1, pith_slots);
    const pith_tree_ pith_tree = pith_packed.tree_;
    if (pith_k_tile_x_)
        return;
    if (pith_tree.finishes_) {
        for (pith_index pith_step = 1; 2 * pith_step <= pith_tree.units_; pith_step *= 2) {
            for (pith_index pith_k = 2 * pith_step * (pith_block.rank_ + 1) - 1; pith_k < pith_tree.units_;
                 pith_k += 2 * pith_step * PITH_CHUNK_LANES_)
                PITH_PARTIALS_[pith_k] =
                    PITH_JOINED_(PITH_PARTIALS_[pith_k - pith_step], PITH_PARTIALS_[pith_k]);
            pith_block_barrier_();
        }
        return;
    }
    PITH_SUM_UP_TILE_;
    if (pith_block.rank_ == PITH_CHUNK_LANES_ - 1)
        PITH_PARTIALS_[pith_tile] = pith_held;
}

PITH_ENTRY_(pith_k_threads_) PITH_K_ENTRY_(_kernel_)(PITH_SIGNATURE_)
{
    PITH_AWAIT_TURN_;
    PITH_SLOTS_(pith_slots, PITH_CHUNK_LANES_);
    PITH_SHARED_ PITH_VALUE_ pith_stages[pith_k_tile_x_ ? pith_k_threads_ * (pith_k_tile_x_ + 1) : 1];
    PITH_SHARED_ PITH_VALUE_
        pith_sums[pith_k_tile_x_ ? pith_k_threads_ / 32 + 5 * PITH_LOOK_BACK_LEVELS_ : 1];
    const pith_tree_ pith_tree = pith_packed.tree_;

    if (pith_k_tile_x_) {
#include <pith/detail/gpu_look_back_tile.h>
        return;
    }

    const pith_group_ pith_block = pith_group_of_(PITH_CHUNK_LANES_, 1, pith_slots);
    PITH_SUM_UP_TILE_;
    PITH_VALUE_ pith_before = PITH_IDENTITY_;
    for (pith_index pith_done = 0; pith_done < pith_tile;) {
        pith_done += (pith_index)1 << (63 - pith_clz64((uint64_t)(pith_tile - pith_done)));
        pith_before = PITH_JOINED_(pith_before, PITH_PARTIALS_[pith_done - 1]);
    }
    pith_before =
        PITH_K_(_sweep_down_)(pith_block, PITH_CHUNK_LANES_, pith_block.rank_, pith_held, pith_before);
    PITH_K_(_hand_down_)(pith_run, PITH_SCAN_RUN_, pith_before);
    PITH_UNROLL
    for (int pith_u = 0; pith_u < PITH_SCAN_RUN_; ++pith_u) {
        PITH_VALUE_ pith_value = pith_run[pith_u];
        if (pith_term + pith_u < pith_tree.terms_) {
            PITH_BODY_(pith_packed.box_.begin_[2] + pith_term + pith_u,
                       true PITH_K_ARGUMENTS_(PITH_IN_VALUE_));
        } else if (pith_term + pith_u == pith_tree.terms_) {
            PITH_STORE_RESULT_
        }
    }
}

#undef PITH_SUM_UP_TILE_
