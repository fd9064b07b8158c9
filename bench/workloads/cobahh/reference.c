#include "workloads/catalog.h"

enum { V, M, H, N, GE, GI, VARIABLES };

static double psi(double z)
{
    return fabs(z) < 1e-4 ? 1 - z / 2 + z * z / 12 : z / (exp(z) - 1);
}

static double exponential_euler(double x, double a, double b, double dt)
{
    return a / b + (x - a / b) * exp(-b * dt);
}

static void advance(const double x[VARIABLES], double dt, double tau_e, double next[VARIABLES])
{
    static const double capacitance = 2e-10;
    static const double reversal[5] = {-0.060, 0.050, -0.090, 0, -0.080};
    const double channels[5] = {1e-8, 2e-5 * x[M] * x[M] * x[M] * x[H], 6e-6 * pow(x[N] * x[N], 2), x[GE],
                                x[GI]};
    double a = 0;
    double b = 0;
    for (int k = 0; k < 5; k++) {
        a += channels[k] * reversal[k];
        b += channels[k];
    }
    next[V] = exponential_euler(x[V], a / capacitance, b / capacitance, dt);

    const double u = 1000 * x[V] + 63;
    const double alpha[3] = {1280 * psi((13 - u) / 4), 128 * exp((17 - u) / 18), 160 * psi((15 - u) / 5)};
    const double beta[3] = {1400 * psi((u - 40) / 5), 4000 / (1 + exp((40 - u) / 5)),
                            500 * exp((10 - u) / 40)};
    for (int k = 0; k < 3; k++)
        next[M + k] = exponential_euler(x[M + k], alpha[k], alpha[k] + beta[k], dt);
    next[GE] = x[GE] * exp(-dt / tau_e);
    next[GI] = x[GI] * exp(-dt / 0.01);
}

void cobahh_check(const problem *p, findings *found)
{
    static const char *const names[VARIABLES] = {"v", "m", "h", "n", "ge", "gi"};
    static const double absolute[VARIABLES] = {1e-6, 1e-5, 1e-5, 1e-5, 1e-30, 1e-30};
    const pith_index neurons = whole(p, "neurons");
    const double dt = real(p, "dt");
    const double t = real(p, "t");
    const double tau_e = real(p, "tau_e");
    const double period = floor(0.003 / dt + 0.001);
    const float *last_spike = input(p, "last_spike");
    const array *not_refractory = output(p, "not_refractory");
    const float *before[VARIABLES];
    const array *after[VARIABLES];
    for (int k = 0; k < VARIABLES; k++) {
        before[k] = input(p, names[k]);
        after[k] = output(p, names[k]);
    }
#pragma omp parallel for
    for (pith_index i = 0; i < neurons; i++) {
        double x[VARIABLES];
        double next[VARIABLES];
        for (int k = 0; k < VARIABLES; k++)
            x[k] = before[k][i];
        advance(x, dt, tau_e, next);
        for (int k = 0; k < VARIABLES; k++)
            expect_near(found, after[k], i, next[k], absolute[k] + (k >= GE ? 1e-5 * next[k] : 0));

        const double q = (t - last_spike[i]) / dt + 0.001;
        if (fabs(q - period) <= 4e-7 * (t + fabsf(last_spike[i])) / dt)
            expect_near(found, not_refractory, i, 0.5, 0.5);
        else
            expect_equal(found, not_refractory, i, q >= period);
    }
}
