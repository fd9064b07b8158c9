/* The statements that scan one tile in a single pass, inside gpu_scan.h's entry point. The body is visited
 * twice, once for its terms and once to write, and both times a warp's threads take neighbouring indices. */

const pith_group_ pith_warp = pith_group_of_(32, 1, pith_slots);
const pith_tile_statuses_ pith_statuses = {
    (PITH_GLOBAL volatile uint64_t *)(pith_fault_ + pith_tree.from_ / 4), pith_tree.units_,
    (uint32_t)pith_tree.to_};
const int pith_warp_first = pith_thread_() / 32 * 32 * pith_k_tile_x_;
const pith_index pith_tile = pith_tree.first_ + pith_block_(0);
const pith_index pith_term = pith_tile * pith_tree.chunk_ + pith_warp_first + pith_warp.rank_;
const bool pith_is_last = pith_tile == pith_tree.units_ - 1;
PITH_VALUE_ pith_before = PITH_IDENTITY_, pith_so_far = pith_before;

if (pith_tile + PITH_LOOK_BACK_AHEAD_ < pith_tree.units_ - 1)
    pith_fetch_tile_(pith_packed.leads_, pith_tile + PITH_LOOK_BACK_AHEAD_);

#define PITH_VISIT_(inside)                                                                             \
    {                                                                                                   \
        PITH_SCRATCH PITH_VALUE_ *const pith_place =                                                    \
            pith_stages + pith_warp_first + 32 * pith_u + pith_warp.rank_;                              \
        PITH_VALUE_ pith_value = pith_writes ? PITH_JOINED_(pith_before, *pith_place) : PITH_IDENTITY_; \
        if (inside)                                                                                     \
            PITH_BODY_(pith_packed.box_.begin_[2] + pith_term + 32 * pith_u,                            \
                       pith_writes PITH_K_ARGUMENTS_(PITH_IN_VALUE_));                                  \
        if (!pith_writes)                                                                               \
            *pith_place = pith_value;                                                                   \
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
        pith_before = PITH_K_(_prefix_)(pith_statuses, pith_warp, pith_tile, pith_stages + pith_warp_first,
                                        pith_sums, &pith_so_far);
}
#undef PITH_VISIT_

if (pith_is_last && pith_thread_() == 0) {
    const PITH_VALUE_ pith_value = pith_so_far;
    PITH_STORE_RESULT_
}
