#include "../inverse_root.h"

#include <pith/kernel.h>

PITH_FUSE_PRODUCTS;

typedef struct adam_settings {
    float lr, beta1, beta2, eps, decay, grad_scale;
    int32_t steps;
} adam_settings;

/* 1 / (1 - beta^t) for each moment. */
typedef struct corrections {
    alignas(8) float first;
    float second;
} corrections;

PITH_FOR(adam_tabulate, step, (VALUE, adam_settings, s), (OUT, corrections, table))
{
    table[step].first = (float)(1 / (1 - pow(s.beta1, (double)(step + 1))));
    table[step].second = (float)(1 / (1 - pow(s.beta2, (double)(step + 1))));
}

PITH_FOR(adam_steps, i, (FIXED, int, eps_inside), (VALUE, adam_settings, s), (IN, corrections, table),
         (INOUT, float, p), (INOUT, float, m), (INOUT, float, v), (IN, float, g))
{
    const float gamma = g[i] / s.grad_scale;
    const float to_mean = (1 - s.beta1) * gamma;
    const float to_square = (1 - s.beta2) * gamma * gamma;
    float weight = p[i];
    float mean = m[i];
    float square = v[i];
    for (int step = 0; step < s.steps; step++) {
        const corrections by = table[step];
        mean = s.beta1 * mean + to_mean;
        square = s.beta2 * square + to_square;
        const float corrected = square * by.second;
        const float gain = eps_inside ? inverse_root(corrected + s.eps) : 1 / (sqrtf(corrected) + s.eps);
        weight -= s.lr * (mean * by.first * gain + s.decay * weight);
    }
    p[i] = weight;
    m[i] = mean;
    v[i] = square;
}
