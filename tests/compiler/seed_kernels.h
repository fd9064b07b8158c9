/* For the fuzzer to begin from: the corners of the language that other kernel files seldom use. */
#include <pith/kernel.h>
#include <stddef.h>
#include <string.h>

typedef struct __attribute__((packed)) {
    char tag;
    union {
        int whole;
        short halves[2];
    };
    float weights[2][2];
} entry;

enum { FIRST = 1, LAST = FIRST << 2 };
static const entry entries[] = {[1] = {.halves = {1, 2}, .weights[1][0] = 0.5F}, {'a', {3}, {{1}}}};
_Static_assert(offsetof(entry, weights) == 5, "packed");

PITH_FOR(declarations, i, (OUT, double, out))
{
    static const char name[] = "pith";
    __typeof__(+entries[0].whole) copy[LAST] = {[2] = 1}, (*rows)[LAST] = &copy;
    const void *any = &(entry){.whole = (int)sizeof entries};
    memcpy(copy, &entries[i & 1], sizeof(int[2]));
    out[i] = _Generic(copy[0], int : (*rows)[1], default : 0) + name[i % 4] + ((const entry *)any)->tag;
}

PITH_FOR(jumps, i, (INOUT, int, x))
{
    int n = x[i];
again:
    switch (n % LAST) {
    case FIRST:
        do
            n /= 2;
        while (n > 9);
        break;
    case 2:
        if (--n > 0)
            goto again;
        return;
    default:
        n = n < 0 ? -n : n << 1;
    }
    x[i] = n;
}

PITH_VIEWS(fields, (INOUT, double, rho, RANK(2)), (IN, double, e), (VALUE, double, dx));

static inline double flux(const fields *f, pith_index i)
{
    return (f->e[i + 1] - f->e[i]) / f->dx;
}

PITH_FOR_2D(with_views, i, j, (VIEWS, fields, f))
{
    PITH_AT(f.rho, i, j) += flux(&f, i);
}

PITH_REDUCE_4D(moments, a, b, c, d, (FIXED, int, n, ONE_OF(2, 4)), (IN, double, x, RANK(4)),
               (SUM, double, sums, ELEMENTS(n)))
{
    double powers[n];
    for (int k = 0; k < n; ++k) {
        powers[k] = k ? powers[k - 1] * PITH_AT(x, a, b, c, d) : 1;
        sums[k] += powers[k];
    }
}
