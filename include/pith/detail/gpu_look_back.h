/* A look-back scan, in one pass, for a GPU that starts its blocks in order and lets them wait for each other.
 *
 * A block takes one tile and publishes its total as the tile's status. The last of each 32 tiles also
 * publishes their join, the last of each 32 of those theirs, and so on. A tile's prefix is then the join of
 * at most 31 statuses from each level. No status waits for a prefix, so there is no chain from tile to tile,
 * and the order of the joins is always the same. Each word of a status carries the launch's number beside its
 * bits, so it needs neither a fence nor clearing. */

#define PITH_STATUS_WORDS_ ((int)(sizeof(PITH_VALUE_) + 3) / 4)

PITH_FUNCTION void PITH_K_(_publish_)(pith_tile_statuses_ pith_statuses, int pith_level, pith_index pith_unit,
                                      PITH_VALUE_ pith_value)
{
    uint32_t pith_words[PITH_STATUS_WORDS_] = {0};
    PITH_COPY_BYTES_(pith_words, &pith_value, sizeof pith_value);
    PITH_UNROLL
    for (int pith_w = 0; pith_w < PITH_STATUS_WORDS_; ++pith_w)
        pith_status_at_(pith_statuses, pith_level, pith_unit, PITH_STATUS_WORDS_)[pith_w] =
            (uint64_t)pith_statuses.launch_ << 32 | pith_words[pith_w];
}

/* For a whole warp: the join of the tile statuses at this level that precede the tile in its 32. */
PITH_FUNCTION PITH_VALUE_ PITH_K_(_gather_)(pith_tile_statuses_ pith_statuses, pith_group_ pith_warp,
                                            int pith_level, pith_index pith_tile)
{
    const pith_index pith_unit = pith_tile >> 5 * pith_level,
                     pith_earlier = (pith_unit & ~31L) + pith_warp.rank_;
    PITH_VALUE_ pith_value = PITH_IDENTITY_;
    uint32_t pith_words[PITH_STATUS_WORDS_] = {0};
    PITH_COPY_BYTES_(pith_words, &pith_value, sizeof pith_value);
    for (bool pith_waits = pith_earlier < pith_unit; pith_waits;) {
        pith_waits = false;
        PITH_UNROLL
        for (int pith_w = 0; pith_w < PITH_STATUS_WORDS_; ++pith_w) {
            const uint64_t pith_word =
                pith_status_at_(pith_statuses, pith_level, pith_earlier, PITH_STATUS_WORDS_)[pith_w];
            pith_words[pith_w] = (uint32_t)pith_word;
            pith_waits |= (uint32_t)(pith_word >> 32) != pith_statuses.launch_;
        }
    }
    PITH_COPY_BYTES_(&pith_value, pith_words, sizeof pith_value);
    PITH_GROUP_JOIN_(pith_warp, CUSTOM, PITH_VALUE_, pith_value);
    return pith_value;
}

/* Warp w gathers level w, and publishes to the level above if this tile completes a unit there. */
PITH_FUNCTION PITH_VALUE_ PITH_K_(_look_back_)(pith_tile_statuses_ pith_statuses, pith_group_ pith_warp,
                                               int pith_level, pith_index pith_tile, PITH_VALUE_ pith_total)
{
    if (pith_level == 0 && pith_warp.rank_ == 0)
        PITH_K_(_publish_)(pith_statuses, 0, pith_tile, pith_total);
    const bool pith_completes = ((pith_tile + 1) & ((32L << 5 * pith_level) - 1)) == 0;
    PITH_VALUE_ pith_before = PITH_IDENTITY_;
    if (pith_tile >> 5 * pith_level > 0) {
#pragma unroll 1
        for (int pith_l = pith_completes ? 0 : pith_level; pith_l <= pith_level; ++pith_l) {
            pith_before = PITH_K_(_gather_)(pith_statuses, pith_warp, pith_l, pith_tile);
            pith_total = PITH_JOINED_(pith_before, pith_total);
        }
    }
    if (pith_completes && pith_warp.rank_ == 0)
        PITH_K_(_publish_)(pith_statuses, pith_level + 1, pith_tile >> 5 * (pith_level + 1), pith_total);
    return pith_before;
}

/* Turns a warp's terms, in its part of the stage, into the joins of those before each; returns their total. A
 * thread takes a run of consecutive terms, whose odd length spreads the runs over the banks. */
PITH_FUNCTION PITH_VALUE_ PITH_K_(_scan_stage_)(pith_group_ pith_warp, PITH_SCRATCH PITH_VALUE_ *pith_stage)
{
    PITH_SCRATCH PITH_VALUE_ *const pith_run = pith_stage + pith_warp.rank_ * pith_k_tile_x_;
    PITH_VALUE_ pith_terms[pith_k_tile_x_ + 1], pith_total = PITH_IDENTITY_, pith_before = PITH_IDENTITY_;
    pith_warp_barrier_(pith_warp.mask_);
    PITH_UNROLL
    for (int pith_u = 0; pith_u < pith_k_tile_x_; ++pith_u) {
        pith_terms[pith_u] = pith_run[pith_u];
        pith_total = PITH_JOINED_(pith_total, pith_terms[pith_u]);
    }
    PITH_BUTTERFLY_(pith_warp, CUSTOM, PITH_VALUE_, pith_total, pith_before);
    PITH_UNROLL
    for (int pith_u = 0; pith_u < pith_k_tile_x_; ++pith_u) {
        pith_run[pith_u] = pith_before;
        pith_before = PITH_JOINED_(pith_before, pith_terms[pith_u]);
    }
    return pith_total;
}

/* Between the two visits of the body: the join of everything before this warp's terms. `pith_sums` has two
 * places for each warp, and `pith_so_far` receives the join up to the end of the tile. */
PITH_FUNCTION PITH_VALUE_ PITH_K_(_prefix_)(pith_tile_statuses_ pith_statuses, pith_group_ pith_warp,
                                            pith_index pith_tile, PITH_SCRATCH PITH_VALUE_ *pith_stage,
                                            PITH_SCRATCH PITH_VALUE_ *pith_sums, PITH_VALUE_ *pith_so_far)
{
    const int pith_own = pith_thread_() / 32;
    PITH_VALUE_ pith_total = PITH_K_(_scan_stage_)(pith_warp, pith_stage), pith_before = PITH_IDENTITY_;
    if (pith_warp.rank_ == 0)
        pith_sums[pith_own] = pith_total;
    pith_block_barrier_();
    pith_total = PITH_IDENTITY_;
    PITH_UNROLL
    for (int pith_w = 0; pith_w < pith_k_threads_ / 32; ++pith_w) {
        if (pith_w == pith_own)
            pith_before = pith_total;
        pith_total = PITH_JOINED_(pith_total, pith_sums[pith_w]);
    }
    if (pith_own < PITH_LOOK_BACK_LEVELS_) {
        const PITH_VALUE_ pith_level =
            PITH_K_(_look_back_)(pith_statuses, pith_warp, pith_own, pith_tile, pith_total);
        if (pith_warp.rank_ == 0)
            pith_sums[pith_k_threads_ / 32 + pith_own] = pith_level;
    }
    pith_block_barrier_();
    PITH_VALUE_ pith_prefix = PITH_IDENTITY_;
    PITH_UNROLL
    for (int pith_l = PITH_LOOK_BACK_LEVELS_ - 1; pith_l >= 0; --pith_l)
        pith_prefix = PITH_JOINED_(pith_prefix, pith_sums[pith_k_threads_ / 32 + pith_l]);
    *pith_so_far = PITH_JOINED_(pith_prefix, pith_total);
    return PITH_JOINED_(pith_prefix, pith_before);
}

#undef PITH_STATUS_WORDS_
