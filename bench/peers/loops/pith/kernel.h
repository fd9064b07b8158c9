/* What the peers read in place of <pith/kernel.h>, so that they compile the very files of bench/loops.
 *
 * A kernel becomes an inline function, name_body, and a launcher with the arguments of Pith's. The peer
 * supplies the rest, where `seen` and `passed` are lists in brackets that each begin with a comma:
 *
 *   DEFINE_FOR(rank, name, seen, passed)             functions that the launcher needs
 *   RUN_FOR(rank, name, passed)                      the launcher's statements, which have `range`
 *   DEFINE_REDUCE(mode, type, name, seen, passed)    the same for a reduction,
 *   RUN_REDUCE(mode, type, name, passed)             whose statements also have `result`
 *   pith_atomic_add
 *
 * Under nvcc it also defines `inline` to mean "for host and device", while it includes the loops. */
#ifndef BENCH_PEERS_LOOPS_PITH_KERNEL_H
#define BENCH_PEERS_LOOPS_PITH_KERNEL_H

#include "../../peer.h"

#include <float.h>
#include <math.h>
#include <pith/preprocessor.h>

#ifdef __CUDACC__
#define ANYWHERE __host__ __device__
#else
#define ANYWHERE
#endif
#define UNUSED __attribute__((unused))

/* ---- What the launches use ---- */

#ifndef PEER_INDEX
#define PEER_INDEX int64_t
#endif
typedef PEER_INDEX pith_index;

typedef const char *pith_status;
typedef const task_operand pith_view;

#define PITH_OK NULL
#define PITH_TRY(call)                      \
    do {                                    \
        const pith_status failure = (call); \
        if (failure)                        \
            return failure;                 \
    } while (0)

typedef struct trial {
    const task *problem;
    void *queue;
} trial;

#define whole task_whole
#define view_of(t, name) task_operand_named((t)->problem, name)
#define host_output(t, name) task_array((t)->problem, name)

typedef struct pith_policy {
    pith_index begin[4], end[4];
} pith_policy;

static inline pith_policy pith_range_4d(pith_index b0, pith_index e0, pith_index b1, pith_index e1,
                                        pith_index b2, pith_index e2, pith_index b3, pith_index e3)
{
    const pith_policy range = {{b0, b1, b2, b3}, {e0, e1, e2, e3}};
    return range;
}

#define pith_range_3d(...) pith_range_4d(__VA_ARGS__, 0, 1)
#define pith_range_2d(...) pith_range_3d(__VA_ARGS__, 0, 1)
#define pith_range(...) pith_range_2d(__VA_ARGS__, 0, 1)

/* A loop's row in a peer's table, and the function that the row names. */
#define LOOP_ROUTINE(name) {#name, NULL, repeat_##name, NULL, NULL},
#define DEFINE_REPEAT(name)                      \
    static const char *repeat_##name(task *work) \
    {                                            \
        trial t = {work, NULL};                  \
        return run_##name(&t);                   \
    }

/* ---- What the bodies use ---- */

#define pith_min(a, b) ((b) < (a) ? (b) : (a))
#define pith_max(a, b) ((b) > (a) ? (b) : (a))

typedef struct pith_loc_f64 {
    double value;
    pith_index index;
} pith_loc_f64;

ANYWHERE static inline pith_loc_f64 pith_minloc(pith_loc_f64 least, double value, pith_index index)
{
    const pith_loc_f64 here = {value, index};
    return value < least.value ? here : least;
}

/* Every view is row-major, and the compiler knows it. */
typedef struct extents {
    pith_index of[3];
} extents;

static inline extents extents_of(pith_view *view)
{
    const extents found = {
        {(pith_index)view->extent[0], (pith_index)view->extent[1], (pith_index)view->extent[2]}};
    return found;
}

#define PITH_EXTENT(view, axis) view##_extents.of[axis]
#define PITH_AT(...) PITH_BY_COUNT_(AT_, __VA_ARGS__)
#define AT_3(a, i, j) a[PITH_EXTENT(a, 1) * (i) + (j)]
#define AT_4(a, i, j, k) a[PITH_EXTENT(a, 2) * (PITH_EXTENT(a, 1) * (i) + (j)) + (k)]

/* ---- Parameters: as the launcher is GIVEN them, OPENED by it, PASSED to the body, and SEEN there ---- */

/* clang-format off */
#define GIVEN(mode, ...) GIVEN_##mode(__VA_ARGS__, ~)
#define GIVEN_VALUE(type, name, ...) , const type name
#define GIVEN_FIXED GIVEN_VALUE
#define GIVEN_IN(type, name, ...) , pith_view *name##_view
#define GIVEN_OUT GIVEN_IN
#define GIVEN_INOUT GIVEN_IN

#define OPENED(mode, ...) OPENED_##mode(__VA_ARGS__, ~)
#define OPENED_VALUE(type, name, ...)
#define OPENED_FIXED(type, name, ...) if (name != fixed_##name) return "it is built for another " #name;
#define OPENED_IN(type, name, ...) \
    type *const name = (type *)name##_view->data; const extents name##_extents = extents_of(name##_view);
#define OPENED_OUT OPENED_IN
#define OPENED_INOUT OPENED_IN

#define PASSED(mode, ...) PASSED_##mode(__VA_ARGS__, ~)
#define PASSED_VALUE(type, name, ...) , name
#define PASSED_FIXED(type, name, ...) , fixed_##name
#define PASSED_IN(type, name, ...) , name, name##_extents
#define PASSED_OUT PASSED_IN
#define PASSED_INOUT PASSED_IN

#define SEEN(mode, ...) SEEN_##mode(__VA_ARGS__, ~)
#define SEEN_VALUE(type, name, ...) , type name
#define SEEN_FIXED(type, name, ...) , UNUSED type name
#define SEEN_IN(type, name, ...) SEEN_OUT(const type, name, ~)
#define SEEN_OUT(type, name, ...) , type *__restrict__ name, UNUSED extents name##_extents
#define SEEN_INOUT SEEN_OUT

/* ---- Kernels ---- */

#define LIST(...) __VA_ARGS__
#define EVERY(form, ...) PITH_EACH_(form, ~, __VA_ARGS__)
#define BODY(name, ...) static inline __attribute__((always_inline)) void name##_body(__VA_ARGS__)

#define FOR_KERNEL(rank, name, indices, ...)                                                   \
    BODY(name, LIST indices EVERY(SEEN, __VA_ARGS__));                                         \
    DEFINE_FOR(rank, name, (EVERY(SEEN, __VA_ARGS__)), (EVERY(PASSED, __VA_ARGS__)))           \
    static pith_status name(UNUSED void *queue, pith_policy range EVERY(GIVEN, __VA_ARGS__))   \
    {                                                                                          \
        EVERY(OPENED, __VA_ARGS__)                                                             \
        RUN_FOR(rank, name, (EVERY(PASSED, __VA_ARGS__)))                                      \
    }                                                                                          \
    BODY(name, LIST indices EVERY(SEEN, __VA_ARGS__))

#define REDUCE_KERNEL(name, i, mode, type, part, ...)                                                      \
    BODY(name, pith_index i, type *part EVERY(SEEN, __VA_ARGS__));                                         \
    DEFINE_REDUCE(mode, type, name, (EVERY(SEEN, __VA_ARGS__)), (EVERY(PASSED, __VA_ARGS__)))              \
    static pith_status name(UNUSED void *queue, pith_policy range, type *result EVERY(GIVEN, __VA_ARGS__)) \
    {                                                                                                      \
        EVERY(OPENED, __VA_ARGS__)                                                                         \
        RUN_REDUCE(mode, type, name, (EVERY(PASSED, __VA_ARGS__)))                                         \
    }                                                                                                      \
    BODY(name, pith_index i, type *part EVERY(SEEN, __VA_ARGS__))
#define REDUCE_KERNEL_OF(...) REDUCE_KERNEL(__VA_ARGS__)
/* clang-format on */

#define PITH_FOR(name, i, ...) FOR_KERNEL(1, name, (pith_index i), __VA_ARGS__)
#define PITH_FOR_2D(name, i, j, ...) FOR_KERNEL(2, name, (pith_index i, pith_index j), __VA_ARGS__)
#define PITH_FOR_3D(name, i, j, k, ...) \
    FOR_KERNEL(3, name, (pith_index i, pith_index j, pith_index k), __VA_ARGS__)

/* Rank 4 is for the nodes of spectral elements: a peer may take its last three extents to be fixed_nodes. */
#define PITH_FOR_4D(name, e, i, j, k, ...) \
    FOR_KERNEL(4, name, (pith_index e, pith_index i, pith_index j, pith_index k), __VA_ARGS__)

/* There is one reducer, and it comes first. */
#define PITH_REDUCE(name, i, reducer, ...) REDUCE_KERNEL_OF(name, i, LIST reducer, __VA_ARGS__)

#endif
