#include <pith/kernel.h>

/* Every float here is a whole number below 2^24, so fusing changes no result. */
PITH_FUSE_PRODUCTS;

/* Both coordinates of the point at infinity. */
enum { NEUTRAL = -1 };

typedef struct curve {
    int32_t p, a, gx, gy;
    uint32_t reciprocal; /* floor(2^32 / p) */
} curve;

/* The estimate of the quotient is at most one short. */
static inline int32_t reduced(curve c, uint32_t x)
{
    const uint32_t rest = x - pith_mulhi32(x, c.reciprocal) * (uint32_t)c.p;
    return (int32_t)pith_min(rest, rest - (uint32_t)c.p);
}

/* For x from -p to p - 1. */
static inline int32_t lifted(curve c, int32_t x)
{
    return x < 0 ? x + c.p : x;
}

/* Of a value from 1 to p - 1, by the extended Euclidean algorithm; 1 for 0. Below 2^15 a float
 * quotient truncates exactly, and costs far less than an integer one. */
static inline int32_t inverse(curve c, int32_t value)
{
    float dividend = (float)c.p;
    float divisor = (float)value;
    float earlier = 0;
    float coefficient = 1;
    while (divisor > 1) {
        const float quotient = truncf(dividend / divisor);
        const float rest = dividend - quotient * divisor;
        const float next = earlier - quotient * coefficient;
        dividend = divisor;
        divisor = rest;
        earlier = coefficient;
        coefficient = next;
    }
    return lifted(c, (int32_t)coefficient);
}

typedef struct point {
    int32_t x, y;
} point;

/* `b` is neutral only if `a` is. */
static inline point add_points(curve c, point a, point b)
{
    const int32_t tangent = reduced(c, 3U * (uint32_t)(a.x * a.x) + (uint32_t)c.a);
    const int32_t rise = a.x == b.x ? tangent : lifted(c, b.y - a.y);
    const int32_t run = lifted(c, a.x == b.x ? a.y + b.y - c.p : b.x - a.x);
    const int32_t slope = reduced(c, (uint32_t)(rise * inverse(c, a.x == NEUTRAL ? 0 : run)));
    const int32_t x = reduced(c, (uint32_t)(slope * slope + 2 * c.p - a.x - b.x));
    const int32_t y = reduced(c, (uint32_t)(slope * lifted(c, a.x - x) + c.p - a.y));
    const point sum = {run == 0 ? NEUTRAL : x, run == 0 ? NEUTRAL : y};
    return a.x == NEUTRAL ? b : sum;
}

/* Each step is one group operation, so neighbouring keys double and add in the same instructions. The slow
 * way, a step adds G. The fast way, step 2b + 2 doubles for bit b of the key, and step 2b + 1 adds G, or is
 * skipped if that bit is clear. */
PITH_FOR(ecdh_public_keys, i, (FIXED, int, fast), (VALUE, curve, c), (IN, int32_t, secret),
         (OUT, int32_t, public_x), (OUT, int32_t, public_y))
{
    const int32_t key = secret[i];
    const point base = {c.gx, c.gy};
    point sum = base;
    for (int32_t step = fast ? 2 * (31 - pith_clz32((uint32_t)key)) : key - 1; step > 0; step--) {
        const int32_t doubles = fast & ~step & 1;
        sum = add_points(c, sum, doubles ? sum : base);
        step -= doubles & ~(key >> ((step - 1) >> 1 & 31));
    }
    public_x[i] = key ? sum.x : NEUTRAL;
    public_y[i] = key ? sum.y : NEUTRAL;
}
