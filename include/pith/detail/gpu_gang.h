/* Runs one thread's gang from (pith_i, pith_j, pith_k). The range has pith_rows_left more rows, and holds
 * those of the gang's last indices that lie from pith_early up to pith_left beyond pith_k. */

if (pith_k_rows_ * pith_k_gang_ == 1 && (pith_k_ahead_ || !PITH_K_INTERIOR_)) {
    if (pith_early <= 0)
        PITH_STEP_(_step_, 0, 0, );
    continue;
}

#if PITH_K_FULL_GANG_ || !PITH_K_ANY_GANG_
bool pith_is_full = pith_early <= 0 && pith_rows_left >= pith_k_rows_ &&
                    pith_left > (pith_k_gang_ - 1) * pith_stride;
#if PITH_K_INTERIOR_
PITH_UNROLL
for (int pith_r = 0; pith_r < pith_k_rows_; ++pith_r)
    pith_is_full &= PITH_STEP_(_interior_step_, pith_r, 0, ) > (pith_k_gang_ - 1) * pith_stride;
#endif

/* With no test between them, the loads of a gang's iterations are all in flight at once. */
if (pith_is_full) {
#if PITH_K_FULL_GANG_ && PITH_K_ROWS_ > 1
    PITH_STEP_(_full_gang_step_, 0, 0, , pith_k_rows_, pith_k_gang_, pith_stride, false);
#elif PITH_K_FULL_GANG_
    PITH_UNROLL
    for (int pith_r = 0; pith_r < pith_k_rows_; ++pith_r)
        PITH_STEP_(_full_gang_step_, pith_r, 0, , 1, pith_k_gang_, pith_stride, false);
#else
    const bool pith_by_lanes = pith_k_square_ == PITH_BY_LANES_;
    PITH_UNROLL
    for (int pith_t = 0; pith_t < pith_k_rows_ * pith_k_gang_; ++pith_t)
        PITH_STEP_(_step_, pith_by_lanes ? pith_t % pith_k_rows_ : pith_t / pith_k_gang_,
                   (pith_by_lanes ? pith_t / pith_k_rows_ : pith_t % pith_k_gang_), );
#endif
    continue;
}
#endif

#if PITH_K_ANY_GANG_
if (PITH_K_ROWS_ > 1 || pith_k_rows_ == 1) {
    PITH_STEP_(_edge_gang_step_, 0, 0, , pith_j + pith_rows_left, pith_k + pith_early, pith_k + pith_left,
               pith_k_rows_, pith_k_gang_, pith_stride, false);
    continue;
}
#endif
/* If it knew where this starts, a compiler would share the first loads with the full gang, and not widen
 * them. */
#pragma unroll 1
for (int pith_t = (int)pith_hidden_(0); pith_t < pith_k_rows_ * pith_k_gang_; ++pith_t) {
    const int pith_r = pith_t / pith_k_gang_, pith_l = pith_t % pith_k_gang_;
    if (pith_r < pith_rows_left && pith_l * pith_stride >= pith_early && pith_l * pith_stride < pith_left)
        PITH_STEP_(_step_, pith_r, pith_l, );
}
