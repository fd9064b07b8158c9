#include "workloads/catalog.h"

typedef struct settings {
    double lr, beta1, beta2, eps, decay, grad_scale;
    pith_index steps;
    bool inside;
} settings;

/* Beside p and m, the sizes of all that was added up to make them, since either may cross zero. */
typedef struct element {
    double p, m, v;
    double p_size, m_size;
} element;

static element optimise(const settings *s, element e, double g)
{
    double gamma = g / s->grad_scale;
    double beta1_power = 1;
    double beta2_power = 1;
    for (pith_index t = 1; t <= s->steps; t++) {
        beta1_power *= s->beta1;
        beta2_power *= s->beta2;
        e.m = s->beta1 * e.m + (1 - s->beta1) * gamma;
        e.m_size = s->beta1 * e.m_size + (1 - s->beta1) * fabs(gamma);
        e.v = s->beta2 * e.v + (1 - s->beta2) * gamma * gamma;
        double v_hat = e.v / (1 - beta2_power);
        double divisor = (1 - beta1_power) * (s->inside ? sqrt(v_hat + s->eps) : sqrt(v_hat) + s->eps);
        e.p_size += s->lr * (e.m_size / divisor + s->decay * fabs(e.p));
        e.p -= s->lr * (e.m / divisor + s->decay * e.p);
    }
    return e;
}

void adam_check(const problem *p, findings *found)
{
    const settings s = {
        .lr = (float)real(p, "lr"),
        .beta1 = (float)real(p, "beta1"),
        .beta2 = (float)real(p, "beta2"),
        .eps = (float)real(p, "eps"),
        .decay = (float)real(p, "decay"),
        .grad_scale = (float)real(p, "grad_scale"),
        .steps = whole(p, "steps"),
        .inside = is_variant(p, "inside"),
    };
    const pith_index n = whole(p, "n");
    const double tau = 1e-4 * fmax(1, (double)s.steps / 500);
    const float *p0 = input(p, "p");
    const float *m0 = input(p, "m");
    const float *v0 = input(p, "v");
    const float *g = input(p, "g");
    const array *weights = output(p, "p");
    const array *first_moments = output(p, "m");
    const array *second_moments = output(p, "v");
#pragma omp parallel for
    for (pith_index i = 0; i < n; i++) {
        element e = optimise(&s, (element){p0[i], m0[i], v0[i], fabsf(p0[i]), fabsf(m0[i])}, g[i]);
        expect_near(found, weights, i, e.p, tau * e.p_size + 1e-30);
        expect_near(found, first_moments, i, e.m, tau * e.m_size + 1e-30);
        expect_near(found, second_moments, i, e.v, tau * e.v + 1e-30);
    }
}
