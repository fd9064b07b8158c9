/* Runs the same iterations as host_row.h, of pith_height rows, by the kernel's plan. It may stop early, and
 * then lowers pith_terms. */

#define PITH_FROM_LANE_(field) ((void *)&pith_lanes->field[pith_lane + pith_done])
#define PITH_GANG_(step, row, ...)                                             \
    PITH_K_(step)                                                              \
    (PITH_K_INDICES_(pith_i, pith_j + (row), pith_k + pith_done), __VA_ARGS__, \
     pith_work->fetches PITH_K_ARGUMENTS_(PITH_FROM_LANE_))

pith_index pith_done = 0, pith_run = PITH_K_GATHERS_ && !pith_work->has_copies ? -pith_terms : pith_terms;
#if PITH_K_INTERIOR_
for (int pith_r = 0; pith_r < pith_height; ++pith_r)
    pith_run = pith_min(pith_run, PITH_K_(_interior_step_)(PITH_K_INDICES_(pith_i, pith_j + pith_r, pith_k)
                                                               PITH_K_ARGUMENTS_(PITH_FROM_LANE_)));
#endif
#if PITH_K_INTERIOR_ || PITH_K_GATHERS_
if (pith_run < 0) {
    /* With the next quotient the interior may begin again, so the steps through an edge start short. */
    pith_terms = pith_min(pith_terms, PITH_K_INTERIOR_ == 2 ? pith_patience : -pith_run);
    pith_patience = 2 * pith_terms;
    for (int pith_r = 0; pith_r < pith_height; ++pith_r)
        PITH_K_(_edge_)(pith_i, pith_j + pith_r, pith_k, pith_terms, pith_lane, pith_lanes PITH_K_FORWARDED_);
    continue;
}
pith_terms = pith_run;
pith_patience = 1;
#endif

#if PITH_K_FULL_GANG_
/* Four vectors of each variable, or two where several rows would not fit in 16 registers. */
const pith_index pith_full = pith_max(PITH_K_LANES_ / (PITH_AVX512_                      ? 1
                                                       : PITH_WIDE_ && PITH_K_ROWS_ == 1 ? 2
                                                                                         : 4),
                                      8);
for (; pith_height == PITH_K_ROWS_ && pith_done + pith_full <= pith_terms; pith_done += pith_full)
    PITH_GANG_(_full_gang_step_, 0, PITH_K_ROWS_, pith_full, 1);
#endif
for (pith_index pith_width; pith_done < pith_terms; pith_done += pith_width) {
    pith_width = PITH_K_LANES_ ? pith_min(pith_terms - pith_done, PITH_K_LANES_) : pith_terms;
    for (int pith_r = 0; pith_r < pith_height; ++pith_r)
        PITH_GANG_(_gang_step_, pith_r, 1, pith_width, 1);
}
