/* What the loops that the build step writes say to gcc and clang. */
#ifndef PITH_DETAIL_HOST_HINTS_H
#define PITH_DETAIL_HOST_HINTS_H

/* UNROLL_: a few constant turns, to go before the loop around it is vectorised.
 * FULL_: a few vectors' worth of turns, to be vectorised first and unrolled then.
 * NARROW_: the same for a gang whose lanes each walk a row. ROLLED_: and for a row as long as a FIXED value.
 * REST_: any number of turns, but likely fewer than a few vectors hold.
 * SCALAR_: turns that do little but reach distant elements, which clang would gather and scatter.
 * INDEPENDENT_: no turn reads what another writes. UNGUARDED_: and no test stands before an access. */
#ifdef __clang__
#define PITH_HINT_UNROLL_ _Pragma("clang loop unroll(full)")
#define PITH_HINT_FULL_ _Pragma("clang loop unroll(disable) interleave_count(4)")
#define PITH_HINT_NARROW_ PITH_HINT_UNROLL_
#define PITH_HINT_ROLLED_ _Pragma("clang loop unroll(disable) vectorize(enable)")
#define PITH_HINT_REST_ _Pragma("clang loop interleave_count(1)")
#define PITH_HINT_SCALAR_ _Pragma("clang loop vectorize(disable)")
#define PITH_HINT_INDEPENDENT_
#define PITH_HINT_INDEPENDENT_UNGUARDED_ _Pragma("clang loop vectorize(assume_safety)")
#else
#define PITH_HINT_UNROLL_ _Pragma("GCC unroll 32")
#define PITH_HINT_FULL_ _Pragma("GCC unroll 4")
#define PITH_HINT_NARROW_ PITH_HINT_FULL_
#define PITH_HINT_ROLLED_ _Pragma("GCC unroll 2")
#define PITH_HINT_REST_
#define PITH_HINT_SCALAR_
#define PITH_HINT_INDEPENDENT_ _Pragma("GCC ivdep")
#define PITH_HINT_INDEPENDENT_UNGUARDED_ PITH_HINT_INDEPENDENT_
#endif

/* Vectors that are put together an element at a time cost more than they save. */
#define PITH_STAY_SCALAR_() ({ __asm__ volatile(""); })

/* Hides what a variable holds from the compiler. */
#define PITH_FORGET_(variable) __asm__("" : "+m"(variable))

#define PITH_RARELY_(test) (test)

#define PITH_FETCH_ROW_(wanted, first, count) ((wanted) ? pith_prefetch(first, count) : (void)0)

/* How far ahead a team fetches, in a loop over so many bytes. The next team is likely to go on where this one
 * ends, and 4 KiB is about what a core reads in the time that memory takes to answer. */
#define PITH_LEAD_(bytes) (uint64_t) pith_min(pith_max(bytes, 4096), 65536)

PITH_FUNCTION uint64_t pith_rows_ahead_(uint64_t *earlier, uint64_t now)
{
    const uint64_t pitch = now - *earlier;
    *earlier = now;
    return 2 * pitch;
}

#endif
