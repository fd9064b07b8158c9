/* Vectors of any of the four types, seen as arrays of C's own complex numbers. */
#ifndef PITH_TESTS_VECTOR_NUMBERS_H
#define PITH_TESTS_VECTOR_NUMBERS_H

#include "support.h"

#include <complex.h>
#include <float.h>
#include <math.h>

typedef double complex number;

#define FOR_SCALAR_TYPES(type) for (pith_type type = PITH_F32; type <= PITH_CF64; ++type)

bool is_complex(pith_type type);
bool is_single(pith_type type);

/* Unlike re + im * I, it keeps infinities apart. */
number number_of(double re, double im);

/* A real type drops the imaginary parts. */
pith_view *vector_on(pith_device *device, pith_type type, pith_index count, const number *values);
pith_view *vector_of(pith_type type, pith_index count, const number *values);
number *numbers_in(pith_view *vector);

/* Whole numbers below 100, on which a few products and sums are exact in every type. */
number *whole_numbers(pith_type type, pith_index count, uint64_t seed);

#define assert_numbers(vector, expected) expect_numbers(vector, expected, __FILE__, __LINE__)
void expect_numbers(pith_view *vector, const number *expected, const char *file, int line);

#endif
