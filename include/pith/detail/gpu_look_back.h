/* A look-back scan, in one pass, for a GPU that starts its blocks in order and lets them wait for each other.
 *
 * A block takes one tile and publishes its total as the tile's status. The last of each 32 tiles also
 * publishes their join, the last of each 32 of those theirs, and so on. A tile's prefix is then made of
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

/* For a whole warp: sweeps up the 32 statuses of a level that the tile is among, with `pith_own` for its own.
 */
PITH_FUNCTION PITH_VALUE_ PITH_K_(_gather_)(pith_tile_statuses_ pith_statuses, pith_group_ pith_warp,
                                            int pith_level, pith_index pith_tile, PITH_VALUE_ pith_own)
{
    const pith_index pith_unit = pith_tile >> 5 * pith_level,
                     pith_earlier = (pith_unit & ~31L) + pith_warp.rank_;
    PITH_VALUE_ pith_value = pith_own;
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
    return PITH_K_(_sweep_up_)(pith_warp, 32, pith_value);
}

/* Warp w gathers level w, and publishes to the level above if this tile completes a unit there. It stores the
 * block that each bit of the tile's number stands for, of the five at its level. */
PITH_FUNCTION void PITH_K_(_look_back_)(pith_tile_statuses_ pith_statuses, pith_group_ pith_warp,
                                        int pith_level, pith_index pith_tile, PITH_VALUE_ pith_total,
                                        PITH_SCRATCH PITH_VALUE_ *pith_blocks)
{
    if (pith_level == 0 && pith_warp.rank_ == 0)
        PITH_K_(_publish_)(pith_statuses, 0, pith_tile, pith_total);
    if (pith_tile >> 5 * pith_level == 0)
        return;
    const bool pith_completes = ((pith_tile + 1) & ((32L << 5 * pith_level) - 1)) == 0;
    PITH_VALUE_ pith_held = pith_total;
#pragma unroll 1
    for (int pith_l = pith_completes ? 0 : pith_level; pith_l <= pith_level; ++pith_l) {
        pith_held = PITH_K_(_gather_)(pith_statuses, pith_warp, pith_l, pith_tile, pith_total);
        pith_total = PITH_K_(_of_rank_)(pith_warp, pith_held, 31, 32);
    }
    if (pith_completes && pith_warp.rank_ == 0)
        PITH_K_(_publish_)(pith_statuses, pith_level + 1, pith_tile >> 5 * (pith_level + 1), pith_total);
    const int pith_own = (int)(pith_tile >> 5 * pith_level) & 31, pith_end = pith_warp.rank_ + 1;
    const int pith_length = pith_end & -pith_end;
    if ((pith_own & -pith_length) == pith_end)
        pith_blocks[5 * pith_level + 31 - pith_clz32((uint32_t)pith_length)] = pith_held;
}

/* Turns the terms in the stage into what comes before each. A thread takes a run of consecutive terms.
 * `pith_sums` has a place for each warp, and then one for each bit of a tile's number. */
PITH_FUNCTION void PITH_K_(_scan_stage_)(pith_tile_statuses_ pith_statuses, pith_group_ pith_warp,
                                         pith_index pith_tile, PITH_SCRATCH PITH_VALUE_ *pith_run,
                                         PITH_SCRATCH PITH_VALUE_ *pith_sums)
{
    const int pith_warps = pith_k_threads_ / 32, pith_own = pith_thread_() / 32;
    const int pith_length = pith_k_tile_x_ ? pith_k_tile_x_ : 1;
    PITH_VALUE_ pith_terms[pith_k_tile_x_ + 1];
    pith_warp_barrier_(pith_warp.mask_);
    PITH_UNROLL
    for (int pith_u = 0; pith_u < pith_length; ++pith_u)
        pith_terms[pith_u] = pith_run[pith_u];
    PITH_K_(_sum_up_)(pith_terms, pith_length);
    const PITH_VALUE_ pith_in_warp = PITH_K_(_sweep_up_)(pith_warp, 32, pith_terms[pith_length - 1]);
    if (pith_warp.rank_ == 31)
        pith_sums[pith_own] = pith_in_warp;
    pith_block_barrier_();

    const PITH_VALUE_ pith_in_tile =
        PITH_K_(_sweep_up_)(pith_warp, pith_warps, pith_sums[pith_warp.rank_ % pith_warps]);
    const PITH_VALUE_ pith_total = PITH_K_(_of_rank_)(pith_warp, pith_in_tile, pith_warps - 1, 32);
    if (pith_own < PITH_LOOK_BACK_LEVELS_)
        PITH_K_(_look_back_)
    (pith_statuses, pith_warp, pith_own, pith_tile, pith_total, pith_sums + pith_warps);
    pith_block_barrier_();

    PITH_VALUE_ pith_before = PITH_IDENTITY_;
    for (uint32_t pith_bits = (uint32_t)pith_tile; pith_bits;) {
        const int pith_bit = 31 - pith_clz32(pith_bits);
        pith_before = PITH_JOINED_(pith_before, pith_sums[pith_warps + pith_bit]);
        pith_bits ^= 1U << pith_bit;
    }
    pith_before = PITH_K_(_sweep_down_)(pith_warp, pith_warps, pith_own, pith_in_tile, pith_before);
    pith_before = PITH_K_(_sweep_down_)(pith_warp, 32, pith_warp.rank_, pith_in_warp, pith_before);
    PITH_K_(_hand_down_)(pith_terms, pith_length, pith_before);
    PITH_UNROLL
    for (int pith_u = 0; pith_u < pith_length; ++pith_u)
        pith_run[pith_u] = pith_terms[pith_u];
    pith_warp_barrier_(pith_warp.mask_);
}

#undef PITH_STATUS_WORDS_
