/* The functions for one precision. The short names last only to the end of this file.
 *
 *   real, word      the type, and an unsigned integer of its size
 *   F(name)         the function pith_name_ or pith_namef_
 *   C(NAME)         a constant of coefficients.h
 *   BY_TYPE(f, d)   the first in single precision, and the second in double */

#undef real
#undef word
#undef pair
#undef F
#undef C
#undef BY_TYPE

#if PITH_T_IS(PITH_WITH_F32)
#define real float
#define word uint32_t
#define F(name) pith_##name##f_
#define C(name) PITH_##name##_F32_
#define BY_TYPE(single, wide) single
#else
#define real double
#define word uint64_t
#define F(name) pith_##name##_
#define C(name) PITH_##name##_F64_
#define BY_TYPE(single, wide) wide
#endif
#define pair F(pair)

#define PITH_FRACTION_BITS_ BY_TYPE(23, 52)
#define PITH_BIAS_ BY_TYPE(127, 1023)
#define PITH_SIGN_BIT_ ((word)1 << BY_TYPE(31, 63))
#define PITH_LEAST_NORMAL_ BY_TYPE(0x1p-126F, 0x1p-1022)
#define PITH_INFINITY_ F(from_bits)(BY_TYPE(0x7F800000U, 0x7FF0000000000000UL))
#define PITH_NAN_ F(from_bits)(BY_TYPE(0x7FC00000U, 0x7FF8000000000000UL))

/* Adding this rounds a number to a whole one, which it leaves in the low bits of the sum. That needs no
 * conversion to an integer, which AVX2 lacks for doubles and which C leaves undefined for a NaN. */
#define PITH_ROUNDER_ BY_TYPE(0x1.8p23F, 0x1.8p52)

#include "bits_generic.h"
#include "pairs_generic.h"

#include "exact_generic.h"
#include "exponential_generic.h"
#include "logarithm_generic.h"

#include "error_generic.h"
#include "gamma_generic.h"
#include "hyperbolic_generic.h"
#include "inverse_trig_generic.h"
#include "power_generic.h"
#include "trig_generic.h"

#undef real
#undef word
#undef pair
#undef F
#undef C
#undef BY_TYPE
#undef PITH_FRACTION_BITS_
#undef PITH_BIAS_
#undef PITH_SIGN_BIT_
#undef PITH_LEAST_NORMAL_
#undef PITH_INFINITY_
#undef PITH_NAN_
#undef PITH_ROUNDER_
