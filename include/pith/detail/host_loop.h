/* One kernel's loop for one instruction set. Included by host_kernel.h.
 *
 * The body is inlined into a plain counted loop whose views are restrict parameters. Only the plan's own
 * loops tell the vectoriser more: `omp simd` and `ivdep` miscompile bodies that have private arrays. */

#define PITH_ENTRY_ PITH_PASTE_(PITH_K_(), PITH_ISA_)
#define PITH_LOOP_NAME_ PITH_PASTE_(PITH_ENTRY_, loop_)

#ifdef PITH_EACH_FIXED_
__attribute__((always_inline, PITH_ISA_TARGET_)) static inline void
#else
__attribute__((noinline, PITH_ISA_TARGET_)) static void
#endif
PITH_LOOP_NAME_(const pith_work_ *restrict pith_work, PITH_UNUSED_ PITH_LANES_TYPE_ *restrict pith_lanes,
                PITH_UNUSED_ int pith_fixed PITH_K_PARAMETERS_)
{
    const pith_index pith_begin = pith_work->begin[2];
#if defined(PITH_EACH_FIXED_) && PITH_K_RANK_ > 1 && PITH_K_FULL_GANG_
    pith_index pith_end = pith_begin + pith_fixed;
#else
    pith_index pith_end = pith_work->end[2];
#endif

#if PITH_K_PATTERN_ == 3
    pith_team pith_team_ = {
        0, pith_work->league_size, {0, 1, PITH_MEMBERS_, PITH_AVX512_}, {0, 1, PITH_LANES_, PITH_AVX512_}};
    if (PITH_CHECKED_) {
        pith_team_.members_ = (pith_group_){pith_work->team_rank, pith_work->team_size, PITH_MEMBERS_, false};
        pith_team_.lanes_ =
            (pith_group_){pith_work->vector_rank, pith_work->vector_length, PITH_LANES_, false};
    }
    for (pith_team_.league_rank_ = pith_begin; pith_team_.league_rank_ < pith_end;
         ++pith_team_.league_rank_) {
#ifdef PITH_K_REDUCERS_
        PITH_VALUE_ pith_value = PITH_IDENTITY_;
        PITH_BODY_(pith_team_ PITH_K_ARGUMENTS_(PITH_IN_VALUE_));
        PITH_GROUP_JOIN_(pith_team_.members_, CUSTOM, PITH_VALUE_, pith_value);
        if (pith_team_.members_.rank_ == 0 && pith_team_.lanes_.rank_ == 0)
            *(PITH_VALUE_ *)pith_work->value = pith_value;
#else
        PITH_BODY_(pith_team_ PITH_K_ARGUMENTS_());
#endif
    }
    pith_end_streams_();

#else
#if PITH_K_PATTERN_ == 2
    if (PITH_K_ORDERED_) {
        PITH_VALUE_ *restrict const pith_terms =
            (PITH_VALUE_ *)pith_work->value + (pith_begin - pith_work->first);
        const pith_index pith_count = pith_end - pith_begin;
        if (pith_work->last) {
            for (pith_index pith_k = 0; pith_k < pith_count; ++pith_k) {
                PITH_VALUE_ pith_value = pith_terms[pith_k];
                PITH_BODY_(pith_begin + pith_k, true PITH_K_ARGUMENTS_(PITH_IN_VALUE_));
            }
            return;
        }
        for (pith_index pith_k = 0; pith_k < pith_count; ++pith_k) {
            PITH_VALUE_ pith_value = PITH_IDENTITY_;
            PITH_BODY_(pith_begin + pith_k, false PITH_K_ARGUMENTS_(PITH_IN_VALUE_));
            pith_terms[pith_k] = pith_value;
        }
        return;
    }
    if (pith_work->last) {
        PITH_VALUE_ pith_value = *(PITH_VALUE_ *)pith_work->value;
        for (pith_index pith_k = pith_begin; pith_k < pith_end; ++pith_k)
            PITH_BODY_(pith_k, true PITH_K_ARGUMENTS_(PITH_IN_VALUE_));
        *(PITH_VALUE_ *)pith_work->value = pith_value;
        return;
    }
#endif
#if defined(PITH_K_REDUCERS_) && PITH_K_PATTERN_ == 1 && PITH_K_RANK_ == 1 && PITH_K_LIGHT_ && PITH_WIDE_ && \
    !PITH_GANGS_
    /* A whole chunk of the shortest kind: two lanes take their four terms and are joined, all in registers.
     */
    if (pith_work->opens && pith_work->closes && pith_end - pith_begin == 4 * PITH_CHUNK_LANES_) {
        PITH_K_(_lanes_) pith_pairs;
        PITH_VALUE_ pith_start = PITH_IDENTITY_;
        __asm__("" : "+m"(pith_start)); /* gcc would turn a minimum with a known infinity into a branch */
        for (int pith_l = 0; pith_l < PITH_CHUNK_LANES_ / 2; ++pith_l) {
#define PITH_START_PAIR_(mode, T, field) T field##_low = pith_start.field, field##_high = field##_low;
#define PITH_JOIN_PAIR_(mode, T, field) \
    pith_pairs.field[pith_l] = PITH_JOIN_(mode, T, field##_low, field##_high);
#define PITH_IN_LOW_(field) &field##_low
#define PITH_IN_HIGH_(field) &field##_high
            PITH_K_REDUCERS_(PITH_START_PAIR_)
#pragma GCC unroll 4
            for (int pith_row = 0; pith_row < 4; ++pith_row) {
                const pith_index pith_k = pith_begin + (pith_index)pith_row * PITH_CHUNK_LANES_ + pith_l;
                PITH_BODY_(pith_k PITH_K_ARGUMENTS_(PITH_IN_LOW_));
                PITH_BODY_(pith_k + PITH_CHUNK_LANES_ / 2 PITH_K_ARGUMENTS_(PITH_IN_HIGH_));
            }
            PITH_K_REDUCERS_(PITH_JOIN_PAIR_)
        }
        *(PITH_VALUE_ *)pith_work->value = PITH_K_(_close_lanes_)(&pith_pairs, PITH_CHUNK_LANES_ / 2);
        return;
    }
#endif
#ifdef PITH_K_REDUCERS_
    if (pith_work->opens)
        PITH_K_(_open_lanes_)(pith_lanes);
#endif
    const pith_index pith_planes = PITH_K_RANK_ > 2 ? pith_work->end[0] - pith_work->begin[0] : 1;
    pith_index pith_rows = PITH_K_RANK_ > 1 ? pith_work->end[1] - pith_work->begin[1] : 1;
#if PITH_K_MERGES_
#define PITH_NO_LANE_(field) 0
    const pith_index pith_length = pith_end - pith_begin;
    if (!PITH_CHECKED_ && pith_rows > 1 && pith_length < PITH_CHUNK_LANES_ &&
#ifdef PITH_K_REDUCERS_
        pith_work->lane_step[1] == pith_length &&
#endif
        PITH_K_(_merges_step_)(PITH_K_INDICES_(pith_work->begin[0], 0, 0),
                               pith_length PITH_K_ARGUMENTS_(PITH_NO_LANE_))) {
        pith_end = pith_begin + pith_rows * pith_length;
        pith_rows = 1;
    }
#endif
    for (pith_index pith_plane = 0; pith_plane < pith_planes; ++pith_plane) {
        for (pith_index pith_row = 0, pith_height; pith_row < pith_rows; pith_row += pith_height) {
            const pith_index pith_i = pith_work->begin[0] + pith_plane,
                             pith_j = pith_work->begin[1] + pith_row;
            pith_height = PITH_GANGS_ && pith_rows - pith_row >= PITH_K_ROWS_ ? PITH_K_ROWS_ : 1;
            for (pith_index pith_k = pith_begin, pith_terms, pith_patience = 1; pith_k < pith_end;
                 pith_k += pith_terms) {
#ifdef PITH_K_REDUCERS_
                const pith_index pith_lane = (pith_work->lane + pith_plane * pith_work->lane_step[0] +
                                              pith_row * pith_work->lane_step[1] + (pith_k - pith_begin)) &
                                             (PITH_CHUNK_LANES_ - 1);
                pith_terms = pith_min(pith_end - pith_k, PITH_CHUNK_LANES_ - pith_lane);
#else
                const pith_index pith_lane = 0;
                pith_terms = pith_end - pith_k;
#endif
#if PITH_GANGS_
#include <pith/detail/host_gangs.h>
#else
#include <pith/detail/host_row.h>
#endif
            }
        }
    }
#ifdef PITH_K_REDUCERS_
    if (pith_work->closes)
        *(PITH_VALUE_ *)pith_work->value = PITH_K_(_close_lanes_)(pith_lanes, PITH_CHUNK_LANES_);
#endif
#endif
}

#ifdef PITH_EACH_FIXED_
#undef PITH_FIXED_ARGUMENT_
#define PITH_FIXED_ARGUMENT_(T, at) (T) pith_known
#define PITH_IF_FIXED_(value)                                                            \
    if (PITH_K_FIXED_ == value) {                                                        \
        enum { pith_known = value };                                                     \
        return PITH_LOOP_NAME_(pith_work, pith_work->lanes, value PITH_K_UNPACK_), true; \
    }

__attribute__((noinline, PITH_ISA_TARGET_)) static bool PITH_ENTRY_(const pith_work_ *pith_work)
{
    /* Long rows have their gangs. Short ones are likely to be as long as the loops, as in a tensor product.
     */
    if (PITH_K_RANK_ > 1 && PITH_K_FULL_GANG_ && pith_work->end[2] - pith_work->begin[2] != PITH_K_FIXED_)
        return false;
    /* clang-format off */
    PITH_IF_FIXED_(2) PITH_IF_FIXED_(3) PITH_IF_FIXED_(4) PITH_IF_FIXED_(5) PITH_IF_FIXED_(6) PITH_IF_FIXED_(7) PITH_IF_FIXED_(8)
    return false;
    /* clang-format on */
}
#undef PITH_FIXED_ARGUMENT_
#define PITH_FIXED_ARGUMENT_ PITH_VALUE_ARGUMENT_
#else
static void PITH_ENTRY_(const pith_work_ *pith_work)
{
#if PITH_PLANNED_ && defined(PITH_K_FIXED_)
    if (PITH_K_(_fixed_)(pith_work))
        return;
#endif
    PITH_LOOP_NAME_(pith_work, pith_work->lanes, 0 PITH_K_UNPACK_);
}
#endif

#undef PITH_ENTRY_
#undef PITH_LOOP_NAME_
#undef PITH_ISA_
#undef PITH_ISA_TARGET_
