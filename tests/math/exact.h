/* Errors against MPFR. */
#ifndef TESTS_MATH_EXACT_H
#define TESTS_MATH_EXACT_H

#include <stdbool.h>

/* Of the result z, in units in the last place of the exact one. It is infinite for a wrong NaN, infinity or
 * sign of zero. lgamma has zeros among negative x, so there the unit is at least that of 1/2. */
double error_of(int place, bool is_float, double x, double y, double z);

/* The unit for an exact value. */
double last_place(int place, bool is_float, double x, double exact);

#endif
