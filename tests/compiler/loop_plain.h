/* What a random loop kernel's body calls, written again from the manual for a compiler that sees none of
 * Pith's kernel language. One thread runs the iterations in order. */
#ifndef LOOP_PLAIN_H
#define LOOP_PLAIN_H

#include "loop_harness.h"
#include <assert.h>
#include <math.h>
#include <stdlib.h>

static inline pith_index offset_in(const plain_view *view, const pith_index *subscripts)
{
    pith_index offset = 0;
    for (int d = 0; d < view->rank; ++d) {
        assert(subscripts[d] >= 0 && subscripts[d] < view->extent[d]);
        offset += subscripts[d] * view->stride[d];
    }
    return offset;
}

#define PITH_AT(view, ...) (view)[offset_in(view##_layout, (pith_index[]){__VA_ARGS__})]
#define PITH_EXTENT(view, d) (view##_layout->extent[d])
#define PITH_VIEW_PARAMETER(T, view, rank) T *view, const plain_view *view##_layout
#define PITH_VIEW_ARGUMENT(view) view, view##_layout

/* clang-format off */
#define ORDERED(T, t)                                                                             \
    static inline T min_##t(T a, T b) { return b < a || a != a ? b : a; }                         \
    static inline T max_##t(T a, T b) { return b > a || a != a ? b : a; }                         \
    static inline pith_loc_##t locate_##t(pith_loc_##t best, T x, pith_index at, bool lowest)     \
    {                                                                                             \
        const bool wins_tie = x == best.value && (best.index < 0 || at < best.index);             \
        return wins_tie || (lowest ? x < best.value : x > best.value) ? (pith_loc_##t){x, at} : best; \
    }
ORDERED(int32_t, i32) ORDERED(uint32_t, u32) ORDERED(int64_t, i64) ORDERED(uint64_t, u64)
ORDERED(float, f32) ORDERED(double, f64)

#define FOR_TYPE(f, x) \
    _Generic(x, int32_t: f##_i32, uint32_t: f##_u32, int64_t: f##_i64, uint64_t: f##_u64, float: f##_f32, double: f##_f64)
/* clang-format on */

#define pith_min(a, b) FOR_TYPE(min, (a) + (b))(a, b)
#define pith_max(a, b) FOR_TYPE(max, (a) + (b))(a, b)
#define pith_minloc(best, x, at) FOR_TYPE(locate, (best).value)(best, x, at, true)
#define pith_maxloc(best, x, at) FOR_TYPE(locate, (best).value)(best, x, at, false)

/* Of complex numbers. */
#define pith_add(a, b) ((__typeof__(a)){(a).re + (b).re, (a).im + (b).im})
#define pith_mul(a, b) ((__typeof__(a)){(a).re * (b).re - (a).im * (b).im, (a).re * (b).im + (a).im * (b).re})

/* Stores `next`, an expression of `old`, and gives the old value. */
#define UPDATE(at, next)                        \
    ({                                          \
        __typeof__(at) const element = (at);    \
        const __typeof__(*(at)) old = *element; \
        *element = (next);                      \
        old;                                    \
    })
#define pith_atomic_add(at, x) UPDATE(at, old + (__typeof__(old))(x))
#define pith_atomic_min(at, x) UPDATE(at, pith_min(old, (__typeof__(old))(x)))
#define pith_atomic_max(at, x) UPDATE(at, pith_max(old, (__typeof__(old))(x)))
#define pith_atomic_or(at, x) UPDATE(at, old | (x))
#define pith_atomic_and(at, x) UPDATE(at, old &(x))
#define pith_atomic_xor(at, x) UPDATE(at, old ^ (x))

#endif
