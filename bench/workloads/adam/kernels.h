#include "../tuning.h"

PITH_ALLOW_CONTRACTION;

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

/* The state stays in the strip's private arrays for all the steps. */
PITH_TEAM(adam_steps, team, (FIXED, int, eps_inside), (VALUE, adam_settings, s), (IN, corrections, table),
          (VALUE, pith_index, n), (INOUT, float, p), (INOUT, float, m), (INOUT, float, v), (IN, float, g))
{
    PITH_TEAM_FOR(team, strip, STRIPS) {
        const pith_index first = strip_start(team, strip);
        if (first >= n)
            continue;
        float weight[STRIP];
        float mean[STRIP];
        float square[STRIP];
        float to_mean[STRIP];
        float to_square[STRIP];
        for (int k = 0; k < STRIP; k++) {
            const pith_index i = pith_min(first + k, n - 1);
            const float gamma = g[i] / s.grad_scale;
            weight[k] = p[i];
            mean[k] = m[i];
            square[k] = v[i];
            to_mean[k] = (1 - s.beta1) * gamma;
            to_square[k] = (1 - s.beta2) * gamma * gamma;
        }
        for (int step = 0; step < s.steps; step++) {
            const corrections by = table[step];
            for (int k = 0; k < STRIP; k++) {
                mean[k] = s.beta1 * mean[k] + to_mean[k];
                square[k] = s.beta2 * square[k] + to_square[k];
                const float corrected = square[k] * by.second;
                const float gain = eps_inside ? pith_rsqrtf(corrected + s.eps)
                                              : pith_fast_divf(1, pith_fast_sqrtf(corrected) + s.eps);
                weight[k] -= s.lr * (mean[k] * by.first * gain + s.decay * weight[k]);
            }
        }
        for (int k = 0; k < STRIP; k++) {
            if (first + k < n) {
                p[first + k] = weight[k];
                m[first + k] = mean[k];
                v[first + k] = square[k];
            }
        }
    }
}
