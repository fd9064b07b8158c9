/* Elementwise updates of a vector. They round each product and each sum, as reference BLAS does. */
#ifndef PITH_VECTOR_UPDATE_KERNELS_H
#define PITH_VECTOR_UPDATE_KERNELS_H

#include "algorithms/scalars.h"

/* The principal value. A modulus that would overflow is halved first. */
static inline pith_cf64 pith_complex_power(double re, double im, double exponent)
{
    const bool huge = fmax(fabs(re), fabs(im)) > 0x1p1023;
    const double scale = huge ? 0.5 : 1.0, angle = exponent * atan2(im, re);
    const double modulus = pow(hypot(scale * re, scale * im), exponent) * (huge ? exp2(exponent) : 1.0);
    return pith_make_cf64(modulus * cos(angle), angle == 0 ? angle : modulus * sin(angle));
}

#define PITH_GENERIC_FILE "vector/update_generic.h"
#define PITH_GENERIC_TYPES (PITH_WITH_REALS | PITH_WITH_COMPLEX)
#include <pith/generic.h>

PITH_FOR(pith_vector_widen, i, (OUT, double, v), (IN, float, x))
{
    v[i] = x[i];
}

PITH_FOR(pith_vector_narrow, i, (OUT, float, v), (IN, double, x))
{
    v[i] = (float)x[i];
}

#endif
