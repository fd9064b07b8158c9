/* The loops as plain C with OpenMP: threads share the outer loops statically, and the innermost is left to
 * the compiler's vectoriser. */
#ifndef BENCH_PEERS_LOOPS_OPENMP_H
#define BENCH_PEERS_LOOPS_OPENMP_H

#include "pith/kernel.h"

/* clang-format off */
#define PRAGMA(words) _Pragma(#words)
#define pith_atomic_add(target, term) do { PRAGMA(omp atomic) *(target) += (term); } while (0)

#define ALONG(axis) for (pith_index i##axis = range.begin[axis]; i##axis < range.end[axis]; i##axis++)
#define NODES(axis) for (pith_index i##axis = 0; i##axis < fixed_nodes; i##axis++)
#define NEST_1(body, ...) PRAGMA(omp for nowait) ALONG(0) body(i0 __VA_ARGS__);
#define NEST_2(body, ...) PRAGMA(omp for nowait) ALONG(0) ALONG(1) body(i0, i1 __VA_ARGS__);
#define NEST_3(body, ...) PRAGMA(omp for collapse(2) nowait) ALONG(0) ALONG(1) ALONG(2) body(i0, i1, i2 __VA_ARGS__);
#define NEST_4(body, ...) PRAGMA(omp for nowait) ALONG(0) NODES(1) NODES(2) NODES(3) body(i0, i1, i2, i3 __VA_ARGS__);

/* This is `parallel for` in two halves, because gcc forgets `restrict` on entering a parallel region. */
#define DEFINE_FOR(rank, name, seen, passed)                                       \
    static __attribute__((noinline)) void name##_nest(pith_policy range LIST seen) \
    {                                                                              \
        NEST_##rank(name##_body, LIST passed)                                      \
    }
#define RUN_FOR(rank, name, passed) PRAGMA(omp parallel) name##_nest(range LIST passed); return NULL;

#pragma omp declare reduction(minloc : pith_loc_f64 : omp_out = pith_minloc(omp_out, omp_in.value, omp_in.index)) \
    initializer(omp_priv = omp_orig)

/* -ffast-math knows no infinity. */
#define START_SUM 0
#define START_MIN DBL_MAX
#define START_MINLOC {DBL_MAX, -1}
#define PARALLEL_SUM PRAGMA(omp parallel for reduction(+ : total))
#define PARALLEL_MIN PRAGMA(omp parallel for reduction(min : total))
#define PARALLEL_MINLOC PRAGMA(omp parallel for reduction(minloc : total))

#define DEFINE_REDUCE(mode, type, name, seen, passed)
#define RUN_REDUCE(mode, type, name, passed)                      \
    type total = START_##mode;                                    \
    PARALLEL_##mode ALONG(0) name##_body(i0, &total LIST passed); \
    *result = total;                                              \
    return NULL;
/* clang-format on */

#include "../../loops/launches.h"

EACH_LOOP(DEFINE_REPEAT)

static const routine routines[] = {EACH_LOOP(LOOP_ROUTINE){0}};

#endif
