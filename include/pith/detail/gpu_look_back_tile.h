/* The statements that scan one tile in a single pass, inside gpu_scan.h's entry point. The body is visited
 * twice, once for its terms and once to write, and both times a warp's threads take neighbouring indices. */

const pith_group_ pith_warp = pith_group_of_(32, 1, pith_slots);
const pith_tile_statuses_ pith_statuses = {
    (PITH_GLOBAL volatile uint64_t *)(pith_fault_ + pith_tree.from_ / 4), pith_tree.units_,
    (uint32_t)pith_tree.to_};
const uint32_t pith_first = (uint32_t)(pith_thread_() / 32 * 32 * pith_k_tile_x_ + pith_warp.rank_);
const pith_index pith_tile = pith_tree.first_ + pith_block_(0);
const pith_index pith_term = pith_tile * pith_tree.chunk_ + pith_first;
const bool pith_is_last = pith_tile == pith_tree.units_ - 1;

if (pith_tile + PITH_LOOK_BACK_AHEAD_ < pith_tree.units_ - 1)
    pith_fetch_tile_(pith_packed.leads_, pith_tile + PITH_LOOK_BACK_AHEAD_);

#define PITH_VISIT_(inside)                                                           \
    {                                                                                 \
        PITH_SCRATCH PITH_VALUE_ *const pith_place =                                  \
            pith_stages + PITH_STAGED_AT_(pith_first) + PITH_STAGED_AT_(32 * pith_u); \
        PITH_VALUE_ pith_value = pith_writes ? *pith_place : PITH_IDENTITY_;          \
        if (inside)                                                                   \
            PITH_BODY_(pith_packed.box_.begin_[2] + pith_term + 32 * pith_u,          \
                       pith_writes PITH_K_ARGUMENTS_(PITH_IN_VALUE_));                \
        if (!pith_writes)                                                             \
            *pith_place = pith_value;                                                 \
    }
PITH_UNROLL
for (int pith_writes = 0; pith_writes < 2; ++pith_writes) {
    if (pith_is_last) {
#pragma unroll 1
        for (int pith_u = 0; pith_u < pith_k_tile_x_; ++pith_u)
            PITH_VISIT_(pith_term + 32 * pith_u < pith_tree.terms_)
    } else {
        /* With no test between them, all of a thread's loads are in flight at once. */
        PITH_UNROLL
        for (int pith_u = 0; pith_u < pith_k_tile_x_; ++pith_u)
            PITH_VISIT_(true)
    }
    if (!pith_writes)
        PITH_K_(_scan_stage_)
    (pith_statuses, pith_warp, pith_tile, pith_stages + pith_thread_() * (pith_k_tile_x_ + 1), pith_sums);
}
#undef PITH_VISIT_

const uint32_t pith_end = (uint32_t)(pith_tree.terms_ - pith_tile * pith_tree.chunk_);
if (pith_is_last && pith_thread_() == (int)(pith_end / pith_max(pith_k_tile_x_, 1))) {
    const PITH_VALUE_ pith_value = pith_stages[PITH_STAGED_AT_(pith_end)];
    PITH_STORE_RESULT_
}
