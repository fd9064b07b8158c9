/* The math functions of the kernel language on a CPU: pith_NAME_ and pith_NAMEf_ for every NAME of
 * math_list.h, and for fma and ldexp. Loops that call them vectorise without -ffast-math.
 *
 * The includer defines PITH_FUNCTION, and compiles with -O3 -fno-math-errno -fno-trapping-math. No function
 * promises anything about errno or the exception flags, and all assume rounding to nearest.
 *
 * Those outside host_math/libm.h are inline, without branches or tables. They are within 2 ulp over their
 * whole domain (sinh and tanh: 3 ulp), and without contraction they give the same bits in scalar and vector
 * form on every instruction set. For that they rely on fma, which is a slow call where the processor lacks
 * it. */
#ifndef PITH_KERNEL_HOST_MATH_H_
#define PITH_KERNEL_HOST_MATH_H_

#include "host_math/arithmetic.h"
#include "host_math/exponential.h"
#include "host_math/hyperbolic.h"
#include "host_math/inverse_trig.h"
#include "host_math/libm.h"
#include "host_math/logarithm.h"
#include "host_math/power.h"

#endif
