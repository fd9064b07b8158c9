/* The functions that are timed: all but those that are one instruction on every device. */
#ifndef BENCH_MATH_FUNCTIONS_H
#define BENCH_MATH_FUNCTIONS_H

#include <pith/kernel/math_list.h>

#define TIMED_FUNCTIONS(unary, binary) \
    PITH_UNARY_MATH_(unary) PITH_ANGLE_MATH_(unary) PITH_BINARY_MATH_(binary) PITH_QUOTIENT_MATH_(binary)

#define NUMBER_FUNCTION(name) name##_place,
enum { TIMED_FUNCTIONS(NUMBER_FUNCTION, NUMBER_FUNCTION) FUNCTION_COUNT };

#endif
