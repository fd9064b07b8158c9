#include "workloads/catalog.h"

#include <stdlib.h>

typedef struct point {
    int64_t x, y;
} point;

static const point infinity = {-1, -1};

static int64_t modulo(int64_t x, int64_t p)
{
    return (x % p + p) % p;
}

/* By Fermat's little theorem, 1 / x = x^(p - 2). */
static int64_t quotient(int64_t numerator, int64_t x, int64_t p)
{
    for (int64_t exponent = p - 2; exponent > 0; exponent /= 2, x = x * x % p)
        if (exponent % 2)
            numerator = numerator * x % p;
    return numerator;
}

/* Neither point is at infinity. */
static point plus(point s, point g, int64_t a, int64_t p)
{
    if (s.x == g.x && (s.y + g.y) % p == 0)
        return infinity;
    int64_t slope = s.x == g.x ? quotient(3 * s.x * s.x + a, 2 * s.y, p) : quotient(g.y - s.y, g.x - s.x, p);
    int64_t x = modulo(slope * slope - s.x - g.x, p);
    return (point){x, modulo(slope * (s.x - x) - s.y, p)};
}

/* Lists the multiples of G once. A curve has at most 2p + 1 points, and the list ends with O again. */
void ecdh_check(const problem *p, findings *found)
{
    const pith_index n = whole(p, "keys");
    const int64_t modulus = whole(p, "modulus");
    const int64_t a = whole(p, "a");
    point *multiples = reference_memory(found, 2 * modulus + 2, sizeof *multiples);
    if (!multiples)
        return;
    multiples[0] = infinity;
    multiples[1] = (point){whole(p, "gx"), whole(p, "gy")};
    int32_t order = 1;
    for (; multiples[order].x != infinity.x; order++)
        multiples[order + 1] = plus(multiples[order], multiples[1], a, modulus);

    const int32_t *secret = input(p, "secret");
    const array *public_x = output(p, "public_x");
    const array *public_y = output(p, "public_y");
#pragma omp parallel for
    for (pith_index i = 0; i < n; i++) {
        expect_equal(found, public_x, i, multiples[secret[i] % order].x);
        expect_equal(found, public_y, i, multiples[secret[i] % order].y);
    }
    free(multiples);
}
