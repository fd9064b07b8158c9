/* The arithmetic of the workloads, as their specifications give it, for the peers in C and in C++. */
#ifndef BENCH_PEERS_FORMULAS_H
#define BENCH_PEERS_FORMULAS_H

#include <math.h>
#include <stdint.h>

#ifdef __cplusplus
#define FORMULA KOKKOS_INLINE_FUNCTION
#else
#define FORMULA static inline
#endif

FORMULA int is_letter(uint8_t byte)
{
    return (uint8_t)((byte | 0x20) - 'a') < 26;
}

FORMULA float michalewicz_value(const float *x, int dim)
{
    float f = 0;
    for (int j = 0; j < dim; j++) {
        const float s = sinf((float)(j + 1) * (float)M_1_PI * x[j] * x[j]);
        const float s4 = (s * s) * (s * s);
        const float s8 = s4 * s4;
        f -= sinf(x[j]) * (s8 * s8 * s4);
    }
    return f;
}

/* Records of five: angle, speed, range, time and height. */
FORMULA void projectile_flight(const float *launch, float *flight)
{
    const float per_g = 1 / 9.81F;
    const float angle = launch[0];
    const float speed = launch[1];
    const float theta = angle * (float)(M_PI / 180);
    const float upward = speed * sinf(theta);
    const float time = fabsf(upward) * (2 * per_g);
    flight[0] = angle;
    flight[1] = speed;
    flight[2] = fabsf(speed * time * cosf(theta));
    flight[3] = time;
    flight[4] = upward * upward * (per_g / 2);
}

FORMULA double haversine_distance(const double *pair)
{
    const double radian = M_PI / 180;
    const double north = sin((pair[2] - pair[0]) * (radian / 2));
    const double east = sin((pair[3] - pair[1]) * (radian / 2));
    const double h = north * north + cos(pair[0] * radian) * cos(pair[2] * radian) * (east * east);
    return 2 * 6371 * asin(sqrt(h < 1 ? h : 1));
}

/* ---- complex, in single precision ---- */

typedef struct number {
    float re, im;
} number;

FORMULA number make_number(float re, float im)
{
    const number z = {re, im};
    return z;
}

FORMULA number product(number x, number y)
{
    return make_number(x.re * y.re - x.im * y.im, x.re * y.im + x.im * y.re);
}

FORMULA float modulus(number z)
{
    const float a = fabsf(z.re);
    const float b = fabsf(z.im);
    const float p = a > b ? a : b;
    const float ratio = (a > b ? b : a) / p;
    return p == 0 ? 0 : p * sqrtf(1 + ratio * ratio);
}

FORMULA number quotient(number x, number y)
{
    const float scale = 1 / (fabsf(y.re) + fabsf(y.im));
    const number y_star = make_number(y.re * scale, -y.im * scale);
    const number top = product(make_number(x.re * scale, x.im * scale), y_star);
    const float per_square = 1 / (y_star.re * y_star.re + y_star.im * y_star.im);
    return make_number(top.re * per_square, top.im * per_square);
}

FORMULA int sides_agree(float left, float right)
{
    return fabsf(left - right) < 1e-3F * (fabsf(left) > 1 ? fabsf(left) : 1);
}

FORMULA void complex_identities(uint64_t seed, uint32_t index, uint8_t *passed, float *witness)
{
    const uint64_t step = 2806196910506780709U;
    uint64_t state = seed;
    for (uint64_t multiplier = step, increment = 1; index; index >>= 1) {
        state = index & 1 ? multiplier * state + increment : state;
        increment *= multiplier + 1;
        multiplier *= multiplier;
    }
    float u[4];
    for (int k = 0; k < 4; k++) {
        state = step * state + 1;
        u[k] = (float)((double)(int64_t)(state & INT64_MAX) * 0x1p-63);
    }
    const number z = make_number(u[0], u[1]);
    const number w = make_number(u[2], u[3]);
    const number z_star = make_number(z.re, -z.im);
    const number w_star = make_number(w.re, -w.im);
    const number sum = make_number(z.re + w.re, z.im + w.im);
    const number difference = make_number(z.re - w.re, z.im - w.im);

    const float l1 = modulus(product(z, w));
    const float l2 = modulus(sum) * modulus(sum);
    const float l3 = modulus(difference) * modulus(difference);
    const float l4 = product(z, w_star).re + product(w, z_star).re;
    const float l5 = modulus(quotient(z_star, w));
    const float r2 = product(sum, make_number(z_star.re + w_star.re, z_star.im + w_star.im)).re;
    const float r3 = product(difference, make_number(z_star.re - w_star.re, z_star.im - w_star.im)).re;
    *passed = (uint8_t)(sides_agree(l1, modulus(z) * modulus(w)) + sides_agree(l2, r2) + sides_agree(l3, r3) +
                        sides_agree(l4, 2 * (z.re * w.re + z.im * w.im)) +
                        sides_agree(l5, modulus(quotient(z_star, w_star))));
    *witness = l1 + 2 * l2 + 3 * l3 + 4 * l4 + 5 * l5;
}

#endif
