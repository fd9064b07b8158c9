#include <pith/kernel.h>

PITH_FUSE_PRODUCTS;

typedef struct time_step {
    float dt, now, steps_per_second, refractory_steps;
    float excitatory_decay, inhibitory_decay;
} time_step;

/* z / (e^z - 1) */
static inline float bernoulli(float z)
{
    return z == 0 ? 1 : z / expm1f(z);
}

/* Exponential Euler for dx/dt = source - rate x. */
static inline float relax(float x, float source, float rate, float dt)
{
    const float rest = source / rate;
    return rest + (x - rest) * expf(-rate * dt);
}

static inline float move_gate(float x, float opening, float closing, float dt)
{
    return relax(x, opening, opening + closing, dt);
}

PITH_FOR(cobahh_step, i, (VALUE, time_step, step), (INOUT, float, v), (INOUT, float, m), (INOUT, float, h),
         (INOUT, float, n), (INOUT, float, ge), (INOUT, float, gi), (IN, float, last_spike),
         (OUT, uint8_t, not_refractory))
{
    const float elastance = 5e9F;
    const float leak = 1e-8F;
    const float sodium = 2e-5F * (m[i] * m[i]) * (m[i] * h[i]);
    const float potassium = 6e-6F * (n[i] * n[i]) * (n[i] * n[i]);
    const float conductance = leak + sodium + potassium + ge[i] + gi[i];
    const float current = -0.060F * leak + 0.050F * sodium - 0.090F * potassium - 0.080F * gi[i];
    const float u = 1000 * v[i] + 63;
    const float steps_since_spike = (step.now - last_spike[i]) * step.steps_per_second + 0.001F;

    v[i] = relax(v[i], current * elastance, conductance * elastance, step.dt);
    m[i] = move_gate(m[i], 1280 * bernoulli((13 - u) * 0.25F), 1400 * bernoulli((u - 40) * 0.2F), step.dt);
    h[i] = move_gate(h[i], 128 * expf((17 - u) * (1.0F / 18)), 4000 / (1 + expf((40 - u) * 0.2F)), step.dt);
    n[i] = move_gate(n[i], 160 * bernoulli((15 - u) * 0.2F), 500 * expf((10 - u) * 0.025F), step.dt);
    ge[i] *= step.excitatory_decay;
    gi[i] *= step.inhibitory_decay;
    not_refractory[i] = steps_since_spike >= step.refractory_steps;
}
