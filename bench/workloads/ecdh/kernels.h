#include "../tuning.h"

/* Every float here is a whole number below 2^24, so fusing changes no result. */
PITH_ALLOW_CONTRACTION;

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

/* Inverts values from 1 to p - 1 by the extended Euclidean algorithm. Below 2^15, and with half added to the
 * dividend, a rough float quotient truncates exactly; unlike an integer one it vectorises. */
static inline void invert(curve c, int32_t values[STRIP])
{
    float dividend[STRIP];
    float divisor[STRIP];
    float earlier[STRIP];
    float coefficient[STRIP];
    int busy = 0;
    for (int k = 0; k < STRIP; k++) {
        dividend[k] = (float)c.p;
        divisor[k] = (float)values[k];
        earlier[k] = 0;
        coefficient[k] = 1;
        busy |= values[k] > 1;
    }
    while (busy) {
        busy = 0;
        for (int k = 0; k < STRIP; k++) {
            const float quotient = truncf(pith_fast_divf(dividend[k] + 0.5F, divisor[k]));
            const float rest = dividend[k] - quotient * divisor[k];
            const float next = earlier[k] - quotient * coefficient[k];
            dividend[k] = divisor[k];
            earlier[k] = coefficient[k];
            divisor[k] = rest > 0 ? rest : 1; /* nothing rests only once the divisor is 1 */
            coefficient[k] = rest > 0 ? next : coefficient[k];
            busy |= rest > 1;
        }
    }
    for (int k = 0; k < STRIP; k++)
        values[k] = lifted(c, (int32_t)coefficient[k]);
}

typedef struct points {
    int32_t x[STRIP], y[STRIP];
} points;

/* sum += term, where `wanted`. The term is neutral only if the sum is. */
static inline void add_points(curve c, points *sum, const points *term, const int32_t wanted[STRIP])
{
    int32_t rise[STRIP];
    int32_t run[STRIP];
    int32_t opposite[STRIP];
    for (int k = 0; k < STRIP; k++) {
        const int32_t x = sum->x[k];
        const int32_t y = sum->y[k];
        const int32_t heights = y + term->y[k];
        const int32_t tangent = reduced(c, 3U * (uint32_t)(x * x) + (uint32_t)c.a);
        const int32_t across = lifted(c, x == term->x[k] ? heights - c.p : term->x[k] - x);
        rise[k] = x == term->x[k] ? tangent : lifted(c, term->y[k] - y);
        opposite[k] = across == 0;
        run[k] = ((wanted[k] != 0) & (x != NEUTRAL) & (across != 0)) ? across : 1;
    }
    invert(c, run);
    for (int k = 0; k < STRIP; k++) {
        const int32_t x = sum->x[k];
        const int32_t y = sum->y[k];
        const int32_t other_x = term->x[k];
        const int32_t other_y = term->y[k];
        const int32_t slope = reduced(c, (uint32_t)(rise[k] * run[k]));
        int32_t new_x = reduced(c, (uint32_t)(slope * slope + 2 * c.p - x - other_x));
        int32_t new_y = reduced(c, (uint32_t)(slope * lifted(c, x - new_x) + c.p - y));
        new_x = opposite[k] ? NEUTRAL : new_x;
        new_y = opposite[k] ? NEUTRAL : new_y;
        new_x = x == NEUTRAL ? other_x : new_x;
        new_y = x == NEUTRAL ? other_y : new_y;
        sum->x[k] = wanted[k] ? new_x : x;
        sum->y[k] = wanted[k] ? new_y : y;
    }
}

/* Each round is one group operation for every key with steps left, so doublings and additions share a
 * vector or a warp. The slow way, a step adds G. The fast way, step 2b + 2 doubles for bit b of the key, and
 * step 2b + 1 adds G, or is skipped if that bit is clear. */
PITH_TEAM(ecdh_public_keys, team, (FIXED, int, fast), (VALUE, curve, c), (VALUE, pith_index, n),
          (IN, int32_t, secret), (OUT, int32_t, public_x), (OUT, int32_t, public_y))
{
    PITH_TEAM_FOR(team, strip, STRIPS) {
        const pith_index first = strip_start(team, strip);
        if (first >= n)
            continue;
        const int count = strip_length(first, n);
        int32_t key[STRIP] = {0};
        for (int k = 0; k < count; k++)
            key[k] = secret[first + k];

        points sum;
        int32_t steps[STRIP];
        int32_t busy = 0;
        for (int k = 0; k < STRIP; k++) {
            steps[k] = pith_max(fast ? 2 * (31 - pith_clz32((uint32_t)key[k])) : key[k] - 1, 0);
            busy |= steps[k];
        }
        for (int k = 0; k < STRIP; k++) {
            sum.x[k] = key[k] ? c.gx : NEUTRAL;
            sum.y[k] = key[k] ? c.gy : NEUTRAL;
        }
        while (busy) {
            points term;
            int32_t wanted[STRIP];
            busy = 0;
            for (int k = 0; k < STRIP; k++) {
                const int32_t doubles = fast & ~steps[k] & 1;
                const int32_t skips = doubles & ~(key[k] >> ((steps[k] - 1) >> 1 & 31));
                const int32_t x = sum.x[k];
                const int32_t y = sum.y[k];
                term.x[k] = doubles ? x : c.gx;
                term.y[k] = doubles ? y : c.gy;
                wanted[k] = steps[k];
                steps[k] = pith_max(steps[k] - 1 - skips, 0);
                busy |= steps[k];
            }
            add_points(c, &sum, &term, wanted);
        }
        for (int k = 0; k < count; k++) {
            public_x[first + k] = sum.x[k];
            public_y[first + k] = sum.y[k];
        }
    }
}
