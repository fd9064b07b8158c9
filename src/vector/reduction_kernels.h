/* Reductions of vectors. Those that round are range reductions, whose order is the same on every device. */
#ifndef PITH_VECTOR_REDUCTION_KERNELS_H
#define PITH_VECTOR_REDUCTION_KERNELS_H

#include <pith/kernel.h>

/* ---- The 2-norm ---- */

/* A double holds the square of any float exactly, and the sum of any number of them. */
PITH_REDUCE(pith_sum_squares_f32, i, (SUM, double, sum), (IN, float, x))
{
    const double wide = x[i];
    *sum = fma(wide, wide, *sum);
}

/* Nearly always the plain sum of the squares of doubles is good. Where it overflows, the large elements alone
 * decide the norm; where it is tiny, all the elements are small. Each kind is scaled and summed apart, so
 * that neither 2^63 of the largest squares overflow nor the least underflows. */
#define PITH_LARGE 0x1p400
#define PITH_SMALL 0x1p-440
#define PITH_TINY_SUM 0x1p-900
#define PITH_SCALE_UP 0x1p600
#define PITH_SCALE_DOWN 0x1p-600

PITH_REDUCE(pith_sum_squares_f64, i, (SUM, double, small), (SUM, double, plain), (SUM, double, large),
            (IN, double, x))
{
    const double magnitude = fabs(x[i]);
    const double raised = (magnitude < PITH_SMALL ? magnitude : 0) * PITH_SCALE_UP;
    const double lowered = (magnitude > PITH_LARGE ? magnitude : 0) * PITH_SCALE_DOWN;
    *small = fma(raised, raised, *small);
    *plain = fma(x[i], x[i], *plain);
    *large = fma(lowered, lowered, *large);
}

PITH_REDUCE(pith_sum_plain_squares, i, (SUM, double, plain), (IN, double, x))
{
    *plain = fma(x[i], x[i], *plain);
}

/* NaN is good too, since it is the answer. */
static inline bool pith_plain_is_good(double plain)
{
    return !(plain < PITH_TINY_SUM || plain > DBL_MAX);
}

static inline double pith_norm_of_sums(double small, double plain, double large)
{
    if (pith_plain_is_good(plain))
        return sqrt(plain);
    return plain > DBL_MAX ? sqrt(large) * PITH_SCALE_UP : sqrt(small) * PITH_SCALE_DOWN;
}

PITH_FOR(pith_finish_norm_f32, i, (OUT, float, norm), (IN, double, sum))
{
    norm[i] = (float)sqrt(sum[i]);
}

PITH_FOR(pith_finish_norm_f64, i, (OUT, double, norm), (IN, double, small), (IN, double, plain),
         (IN, double, large))
{
    norm[i] = pith_norm_of_sums(small[i], plain[i], large[i]);
}

/* ---- The largest magnitude ----
 * Carrying an index through the whole vector would slow a CPU, so there a team searches only its best block.
 */

#define PITH_SEARCH_BLOCK 1024

/* The larger, and of equals the first; NaN never wins. As unsigned numbers, -1 loses to every index. */
static inline pith_loc_f64 pith_loc_f64_identity(void)
{
    const pith_loc_f64 nowhere = {0, -1};
    return nowhere;
}

static inline pith_loc_f64 pith_loc_f64_join(pith_loc_f64 a, pith_loc_f64 b)
{
    return b.value > a.value || (b.value == a.value && (uint64_t)b.index < (uint64_t)a.index) ? b : a;
}

#define PITH_GENERIC_FILE "vector/reduction_generic.h"
#define PITH_GENERIC_TYPES (PITH_WITH_REALS | PITH_WITH_COMPLEX)
#include <pith/generic.h>

#endif
