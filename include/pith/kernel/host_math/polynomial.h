/* Polynomials with constant coefficients, lowest degree first. The loops unroll at -O3, so no array is left.
 * (An unroll pragma would defeat that: clang applies it before it knows the count.) */
#ifndef PITH_KERNEL_HOST_MATH_POLYNOMIAL_H_
#define PITH_KERNEL_HOST_MATH_POLYNOMIAL_H_

#define PITH_POLYNOMIAL_(x, terms) pith_polynomial_(x, terms, (int)(sizeof(terms) / sizeof(double)))
#define PITH_POLYNOMIAL_F_(x, terms) pith_polynomialf_(x, terms, (int)(sizeof(terms) / sizeof(float)))

/* Horner's rule on pairs of terms: loops over these functions are bound by latency, and this halves it. */
PITH_FUNCTION double pith_polynomial_(double x, const double *terms, int count)
{
    int last_pair = (count - 1) / 2 * 2;
    double square = x * x;
    double sum = count % 2 ? terms[last_pair] : __builtin_fma(terms[count - 1], x, terms[last_pair]);
    for (int i = last_pair - 2; i >= 0; i -= 2)
        sum = __builtin_fma(sum, square, __builtin_fma(terms[i + 1], x, terms[i]));
    return sum;
}

PITH_FUNCTION float pith_polynomialf_(float x, const float *terms, int count)
{
    int last_pair = (count - 1) / 2 * 2;
    float square = x * x;
    float sum = count % 2 ? terms[last_pair] : __builtin_fmaf(terms[count - 1], x, terms[last_pair]);
    for (int i = last_pair - 2; i >= 0; i -= 2)
        sum = __builtin_fmaf(sum, square, __builtin_fmaf(terms[i + 1], x, terms[i]));
    return sum;
}

#endif
