#include "workloads/catalog.h"

#include <float.h>

enum { BLOCK = 128, LEVELS = 16 };

/* What f32 can lose to underflow, where no relative bound holds. */
static const double underflow = 2.0 * FLT_MIN;

static const double first_levels[LEVELS] = {-0.8875, -0.6625, -0.4375, -0.2125, -0.0775, -0.0325, -0.0055, 0,
                                            0.0055,  0.0325,  0.0775,  0.2125,  0.4375,  0.6625,  0.8875,  1};

/* One of the two moments as it is stored, before the step and after. */
typedef struct moment {
    double levels[LEVELS];
    const uint8_t *old_codes, *new_codes;
    const float *old_scales;
    const array *codes, *scales;
} moment;

static moment moment_named(const problem *p, const char *codes, const char *scales)
{
    return (moment){.old_codes = input(p, codes),
                    .new_codes = output_elements(p, codes),
                    .old_scales = input(p, scales),
                    .codes = output(p, codes),
                    .scales = output(p, scales)};
}

static int code_at(const uint8_t *codes, pith_index i)
{
    return i % 2 ? codes[i / 2] / LEVELS : codes[i / 2] % LEVELS;
}

static double decoded(const moment *stored, pith_index i)
{
    return stored->levels[code_at(stored->old_codes, i)] * stored->old_scales[i / BLOCK];
}

/* The stored code if some ratio within `slack` has it, and otherwise the nearest that one has. */
static int allowed_code(const moment *stored, pith_index i, double ratio, double slack)
{
    const double *levels = stored->levels;
    int code = code_at(stored->new_codes, i);
    while (code > 0 && (levels[code - 1] + levels[code]) / 2 >= ratio + slack)
        code--;
    while (code < LEVELS - 1 && (levels[code] + levels[code + 1]) / 2 < ratio - slack)
        code++;
    return code;
}

/* `values` are the new moments of the block that starts at weight `first`, each good to 1e-4 of `size`. */
static void expect_encoded(findings *found, const moment *stored, pith_index first, const double *values,
                           int count, double size)
{
    double scale = 0;
    for (int j = 0; j < count; j++)
        scale = fabs(values[j]) > scale ? fabs(values[j]) : scale;
    const double error = size > 0 ? 1e-4 * size + underflow : 0;
    expect_near(found, stored->scales, first / BLOCK, scale, error);
    const double inverse = scale > 0 ? 1 / scale : 0;
    for (int j = 0; j < count; j += 2) {
        const int low = allowed_code(stored, first + j, values[j] * inverse, error * inverse);
        const int high = allowed_code(stored, first + j + 1, values[j + 1] * inverse, error * inverse);
        expect_equal(found, stored->codes, (first + j) / 2, low + LEVELS * high);
    }
}

void adamw_check(const problem *p, findings *found)
{
    const pith_index n = 2 * whole(p, "pairs");
    const double lr = real(p, "lr");
    const double beta1 = real(p, "beta1");
    const double beta2 = real(p, "beta2");
    const double eps = real(p, "eps");
    const double decay = real(p, "weight_decay");
    const double bias1 = 1 - pow(beta1, real(p, "step"));
    const double bias2 = 1 - pow(beta2, real(p, "step"));
    const float *w = input(p, "weight");
    const float *grad = input(p, "grad");
    const array *weight = output(p, "weight");
    moment means = moment_named(p, "m_code", "m_scale");
    moment squares = moment_named(p, "v_code", "v_scale");
    for (int c = 0; c < LEVELS; c++) {
        means.levels[c] = first_levels[c];
        squares.levels[c] = (c + 1.0) / LEVELS;
    }
#pragma omp parallel for
    for (pith_index first = 0; first < n; first += BLOCK) {
        const int count = (int)(n - first < BLOCK ? n - first : BLOCK);
        double m[BLOCK] = {0};
        double v[BLOCK] = {0};
        double m_size = 0;
        double v_size = 0;
        for (int j = 0; j < count; j++) {
            const pith_index i = first + j;
            const double g = grad[i];
            const double m0 = decoded(&means, i);
            const double a = beta1 * fabs(m0) + (1 - beta1) * fabs(g);
            m[j] = beta1 * m0 + (1 - beta1) * g;
            v[j] = beta2 * decoded(&squares, i) + (1 - beta2) * g * g;
            m_size = a > m_size ? a : m_size;
            v_size = v[j] > v_size ? v[j] : v_size;
            const double k = lr / bias1 / (sqrt(v[j] / bias2) + eps);
            expect_near(found, weight, i, w[i] * (1 - lr * decay) - k * m[j],
                        4e-7 * fabsf(w[i]) + 1e-4 * k * a + (1 + k) * underflow);
        }
        expect_encoded(found, &means, first, m, count, m_size);
        expect_encoded(found, &squares, first, v, count, v_size);
    }
}
