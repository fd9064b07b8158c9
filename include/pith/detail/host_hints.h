/* What the loops that the build step writes say to gcc and clang. */
#ifndef PITH_DETAIL_HOST_HINTS_H
#define PITH_DETAIL_HOST_HINTS_H

/* UNROLL_: a few constant turns, to go before the loop around it is vectorised.
 * FULL_: a few vectors' worth of turns, to be vectorised first and unrolled then.
 * INDEPENDENT_: no turn reads what another writes. UNGUARDED_: and no test stands before an access. */
#ifdef __clang__
#define PITH_HINT_UNROLL_ _Pragma("clang loop unroll(full)")
#define PITH_HINT_FULL_ _Pragma("clang loop unroll(disable)")
#define PITH_HINT_INDEPENDENT_
#define PITH_HINT_INDEPENDENT_UNGUARDED_ _Pragma("clang loop vectorize(assume_safety)")
#else
#define PITH_HINT_UNROLL_ _Pragma("GCC unroll 32")
#define PITH_HINT_FULL_ _Pragma("GCC unroll 4")
#define PITH_HINT_INDEPENDENT_ _Pragma("GCC ivdep")
#define PITH_HINT_INDEPENDENT_UNGUARDED_ PITH_HINT_INDEPENDENT_
#endif

#endif
