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

/* Blue's method: magnitudes above and below a middle range are scaled into it, and summed apart. 2^63 squares
 * from the top of that range do not overflow, and none from its bottom underflows. NaN counts as middle. */
#define PITH_MIDDLE_TOP 0x1p480
#define PITH_MIDDLE_BOTTOM 0x1p-500
#define PITH_SCALE_UP 0x1p600
#define PITH_SCALE_DOWN 0x1p-600

PITH_REDUCE(pith_sum_squares_f64, i, (SUM, double, small), (SUM, double, middle), (SUM, double, large),
            (IN, double, x))
{
    const double magnitude = fabs(x[i]);
    const bool is_small = magnitude<PITH_MIDDLE_BOTTOM, is_large = magnitude> PITH_MIDDLE_TOP;
    const double raised = (is_small ? magnitude : 0) * PITH_SCALE_UP,
                 lowered = (is_large ? magnitude : 0) * PITH_SCALE_DOWN;
    const double plain = is_small || is_large ? 0 : magnitude;
    *small = fma(raised, raised, *small);
    *middle = fma(plain, plain, *middle);
    *large = fma(lowered, lowered, *large);
}

/* The middle sum alone, for a third of the work. Where it is enough, it has the same bits as above. */
PITH_REDUCE(pith_sum_middle_squares, i, (SUM, double, middle), (IN, double, x))
{
    const double plain = fabs(x[i]) < PITH_MIDDLE_BOTTOM ? 0 : x[i];
    *middle = fma(plain, plain, *middle);
}

PITH_FUNCTION bool pith_middle_is_enough(double middle)
{
    return middle >= 0x1p-300 && middle < PITH_MIDDLE_TOP * PITH_MIDDLE_TOP;
}

/* A sum that is left out is too small, beside the others, to change the result. */
PITH_FUNCTION double pith_norm_of_sums(double small, double middle, double large)
{
    if (large > 0)
        return sqrt(fma(middle * PITH_SCALE_DOWN, PITH_SCALE_DOWN, large)) * PITH_SCALE_UP;
    if (middle < 0x1p-300)
        return sqrt(fma(middle * PITH_SCALE_UP, PITH_SCALE_UP, small)) * PITH_SCALE_DOWN;
    return sqrt(middle);
}

PITH_FOR(pith_finish_norm_f32, i, (OUT, float, norm), (IN, double, sum))
{
    norm[i] = (float)sqrt(sum[i]);
}

PITH_FOR(pith_finish_norm_f64, i, (OUT, double, norm), (IN, double, small), (IN, double, middle),
         (IN, double, large))
{
    norm[i] = pith_norm_of_sums(small[i], middle[i], large[i]);
}

/* ---- The largest magnitude ----
 * Carrying an index through the whole vector would slow a CPU, so there only the block that wins is searched.
 */

#define PITH_SEARCH_BLOCK 2048

/* The larger, and of equals the first; NaN never wins. As unsigned numbers, -1 loses to every index. */
PITH_FUNCTION pith_loc_f64 pith_loc_f64_identity(void)
{
    const pith_loc_f64 nowhere = {0, -1};
    return nowhere;
}

PITH_FUNCTION pith_loc_f64 pith_loc_f64_join(pith_loc_f64 a, pith_loc_f64 b)
{
    return b.value > a.value || (b.value == a.value && (uint64_t)b.index < (uint64_t)a.index) ? b : a;
}

#define PITH_GENERIC_FILE "vector/reduction_generic.h"
#define PITH_GENERIC_TYPES (PITH_WITH_REALS | PITH_WITH_COMPLEX)
#include <pith/generic.h>

#endif
