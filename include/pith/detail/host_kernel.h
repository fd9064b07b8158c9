/* Builds one kernel for the CPU: its reducers' operations, and its loop for each instruction set. Included
 * once per kernel; host.h lists what the unit has defined. */

#ifdef PITH_K_REDUCERS_
#include <pith/detail/value.h>

_Static_assert(sizeof(PITH_VALUE_) <= PITH_MAX_REDUCER_BYTES_, "a kernel's reducers may take 4 KiB in all");

typedef struct {
    PITH_K_REDUCERS_(PITH_DECLARE_LANES_)
} PITH_K_(_lanes_);

static void PITH_K_(_start_)(void *pith_value)
{
    *(PITH_VALUE_ *)pith_value = PITH_IDENTITY_;
}

static void PITH_K_(_join_)(void *pith_value, const void *pith_later)
{
    *(PITH_VALUE_ *)pith_value = PITH_JOINED_(*(PITH_VALUE_ *)pith_value, *(const PITH_VALUE_ *)pith_later);
}

static void PITH_K_(_finish_)(void *pith_value)
{
    *(PITH_VALUE_ *)pith_value = PITH_K_(_value__finish)(*(PITH_VALUE_ *)pith_value);
}

#if PITH_K_ORDERED_
#include <pith/detail/term_scan.h>

static void PITH_K_(_sum_terms_)(void *pith_terms, int pith_count)
{
    PITH_K_(_sum_up_)(pith_terms, pith_count);
}

static void PITH_K_(_hand_to_terms_)(void *pith_terms, int pith_count, const void *pith_before)
{
    PITH_K_(_hand_down_)(pith_terms, pith_count, *(const PITH_VALUE_ *)pith_before);
}
#endif

PITH_FUNCTION void PITH_K_(_open_lanes_)(PITH_K_(_lanes_) * pith_lanes)
{
    PITH_VALUE_ pith_value = PITH_IDENTITY_;
#define PITH_EACH_FIELD_(mode, T, field)                       \
    for (int pith_l = 0; pith_l < PITH_CHUNK_LANES_; ++pith_l) \
        PITH_TO_LANES_(field, pith_l, pith_value.field);
    PITH_K_REDUCERS_(PITH_EACH_FIELD_)
#undef PITH_EACH_FIELD_
}

/* Of `pith_count` lanes, joins each of the lower half with its twin in the upper half, until one is left. */
PITH_FUNCTION PITH_VALUE_ PITH_K_(_close_lanes_)(PITH_K_(_lanes_) * pith_lanes, int pith_count)
{
    PITH_VALUE_ pith_value;
#pragma GCC unroll 8
    for (int pith_half = pith_count / 2; pith_half > 0; pith_half /= 2) {
#define PITH_EACH_FIELD_(mode, T, field)                        \
    for (int pith_l = 0; pith_l < pith_half; ++pith_l) {        \
        T pith_low, pith_high;                                  \
        PITH_FROM_LANES_(pith_low, field, pith_l);              \
        PITH_FROM_LANES_(pith_high, field, pith_l + pith_half); \
        pith_low = PITH_JOIN_(mode, T, pith_low, pith_high);    \
        PITH_TO_LANES_(field, pith_l, pith_low);                \
    }
        PITH_K_REDUCERS_(PITH_EACH_FIELD_)
#undef PITH_EACH_FIELD_
    }
#define PITH_EACH_FIELD_(mode, T, field) PITH_FROM_LANES_(pith_value.field, field, 0);
    PITH_K_REDUCERS_(PITH_EACH_FIELD_)
#undef PITH_EACH_FIELD_
    return pith_value;
}
#endif

PITH_K_GATHERED_(PITH_DEFINE_COPIES_)

#ifdef PITH_K_REDUCERS_
#define PITH_LANES_TYPE_ PITH_K_(_lanes_)
#else
#define PITH_LANES_TYPE_ void
#endif

/* No restrict here: at a barrier, the other members of a checked team write the same memory. */
#define PITH_RESTRICT_
#define PITH_ISA_ _checked_
#define PITH_ISA_TARGET_ cold
#define PITH_CHECKED_ true
#define PITH_BODY_ PITH_K_(_checked_step_)
#define PITH_WIDE_ 0
#define PITH_GANGS_ (PITH_PLANNED_ && PITH_K_ANY_GANG_)
#define PITH_PLANNED_ 0
#define PITH_AVX512_ false
#include <pith/detail/host_loop.h>
#undef PITH_CHECKED_
#undef PITH_RESTRICT_
#undef PITH_BODY_
#define PITH_CHECKED_ false
#define PITH_BODY_ PITH_K_(_step_)
#define PITH_RESTRICT_ restrict

/* What lies outside the interior. */
#if PITH_K_ANY_GANG_ && (PITH_K_INTERIOR_ || PITH_K_GATHERS_)
#ifdef PITH_AVX2_FEATURES_
__attribute__((target(PITH_AVX2_FEATURES_)))
#endif
__attribute__((noinline)) static void
PITH_K_(_edge_)(pith_index pith_i, pith_index pith_j, pith_index pith_k, pith_index pith_terms,
                pith_index pith_lane, PITH_LANES_TYPE_ *restrict pith_lanes PITH_K_PARAMETERS_)
{
#include <pith/detail/host_row.h>
}
#endif

#if PITH_K_LOCATES_
static inline pith_index PITH_K_(_locate_in_)(const pith_work_ *pith_work, int pith_view PITH_K_PARAMETERS_)
{
    return PITH_K_(_locate_step_)(
        PITH_K_INDICES_(pith_work->begin[0], pith_work->begin[1], pith_work->begin[2]),
        pith_view PITH_K_ARGUMENTS_());
}

static pith_index PITH_K_(_locate_view_)(const pith_work_ *pith_work, int pith_view)
{
    return PITH_K_(_locate_in_)(pith_work, pith_view PITH_K_UNPACK_);
}
#endif

/* The versions for a FIXED value. Their loops are short, so AVX-512 takes those of AVX2. */
#ifdef PITH_K_FIXED_
#define PITH_ISA_ _fixed_
#ifdef PITH_AVX2_FEATURES_
#define PITH_ISA_TARGET_ target(PITH_AVX2_FEATURES_)
#else
#define PITH_ISA_TARGET_
#endif
#define PITH_EACH_FIXED_
#undef PITH_BODY_
#define PITH_BODY_ PITH_K_(_fixed_step_)
#include <pith/detail/host_loop.h>
#undef PITH_BODY_
#define PITH_BODY_ PITH_K_(_step_)
#undef PITH_EACH_FIXED_
#endif

/* An x86 processor without AVX2 runs the body as written. */
#ifndef PITH_AVX2_FEATURES_
#undef PITH_PLANNED_
#define PITH_PLANNED_ 1
#endif
#define PITH_ISA_ _baseline_
#define PITH_ISA_TARGET_
#include <pith/detail/host_loop.h>

#ifdef PITH_AVX2_FEATURES_
#undef PITH_WIDE_
#define PITH_WIDE_ 1
#undef PITH_PLANNED_
#define PITH_PLANNED_ 1
#define PITH_ISA_ _avx2_
#define PITH_ISA_TARGET_ target(PITH_AVX2_FEATURES_)
#include <pith/detail/host_loop.h>

#undef PITH_AVX512_
#define PITH_AVX512_ true
#define PITH_ISA_ _avx512_
#define PITH_ISA_TARGET_ target(PITH_AVX512_FEATURES_)
#include <pith/detail/host_loop.h>
#endif

#undef PITH_CHECKED_
#undef PITH_RESTRICT_
#undef PITH_BODY_
#undef PITH_WIDE_
#undef PITH_AVX512_
#undef PITH_GANGS_
#undef PITH_PLANNED_
#undef PITH_LANES_TYPE_
#include <pith/detail/forget.h>
