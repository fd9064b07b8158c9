/* The part of the C library that kernels have: pith-kernels sends a call of NAME, or of __builtin_NAME, to
 * pith_NAME_. One without a body is the target's own. Only survey.h includes this. */
#include <pith/kernel/math_list.h>

/* clang-format off */
#define PITH_DECLARE_UNARY_(name) double pith_##name##_(double); float pith_##name##f_(float);
#define PITH_DECLARE_BINARY_(name) double pith_##name##_(double, double); float pith_##name##f_(float, float);
PITH_BASIC_MATH_(PITH_DECLARE_UNARY_)
PITH_UNARY_MATH_(PITH_DECLARE_UNARY_)
PITH_BINARY_MATH_(PITH_DECLARE_BINARY_)
PITH_DECLARE_BINARY_(copysign)
double pith_fma_(double, double, double);
float pith_fmaf_(float, float, float);
double pith_ldexp_(double, int);
float pith_ldexpf_(float, int);

PITH_FUNCTION int pith_abs_(int x) { return pith_abs(x); }
PITH_FUNCTION long pith_labs_(long x) { return pith_abs(x); }
PITH_FUNCTION long long pith_llabs_(long long x) { return pith_abs(x); }
/* clang-format on */

#define PITH_GENERIC_FILE "pith/kernel/c_library_generic.h"
#define PITH_GENERIC_TYPES PITH_WITH_REALS
#include <pith/generic.h>
