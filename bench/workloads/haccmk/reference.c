#include "workloads/catalog.h"

typedef struct cloud {
    pith_index n;
    const float *position[3], *mass;
    double cutoff2, softening2;
} cloud;

/* Of each component: the sum, the size of its terms, and the terms that rounding may put on either side of
 * the cutoff. */
typedef struct pull {
    double sum[3], size[3], doubtful[3];
} pull;

static pull pull_on(const cloud *c, pith_index i)
{
    static const double mesh[6] = {0.269327, -0.0750978, 0.0114808, -0.00109313, 6.05491e-5, -1.47177e-6};
    pull total = {0};
    for (pith_index j = 0; j < c->n; j++) {
        double d[3];
        for (int axis = 0; axis < 3; axis++)
            d[axis] = (double)c->position[axis][j] - c->position[axis][i];
        const double rho = d[0] * d[0] + d[1] * d[1] + d[2] * d[2];
        const bool inside = rho < c->cutoff2;
        const bool doubtful = fabs(rho - c->cutoff2) <= 1e-6 * c->cutoff2;
        if (!inside && !doubtful)
            continue;

        double g = 1 / sqrt(pow(rho + c->softening2, 2) * (rho + c->softening2));
        double g_size = g;
        double power = 1;
        for (int k = 0; k < 6; k++) {
            g -= mesh[k] * power;
            g_size += fabs(mesh[k]) * power;
            power *= rho;
        }
        for (int axis = 0; axis < 3; axis++) {
            const double moment = c->mass[j] * d[axis];
            total.sum[axis] += inside ? g * moment : 0;
            total.size[axis] += inside ? g_size * fabs(moment) : 0;
            total.doubtful[axis] += doubtful ? fabs(g * moment) : 0;
        }
    }
    return total;
}

/* Above 10^9 pairs only a sample of the targets is recomputed, and the others must be finite. */
void haccmk_check(const problem *p, findings *found)
{
    enum { SAMPLE = 1024 };
    const cloud c = {
        .n = whole(p, "n_sources"),
        .position = {input(p, "x"), input(p, "y"), input(p, "z")},
        .mass = input(p, "mass"),
        .cutoff2 = (float)real(p, "cutoff2"),
        .softening2 = (float)real(p, "softening2"),
    };
    const pith_index n = whole(p, "n_targets");
    const pith_index checked = n * c.n > 1000000000 && n > SAMPLE ? SAMPLE : n;
    const double kick = (float)real(p, "kick");
    const double eta = (32 + 2 * sqrt((double)c.n)) * 0x1p-24;
    const float *before[3] = {input(p, "vx"), input(p, "vy"), input(p, "vz")};
    const array *after[3] = {output(p, "vx"), output(p, "vy"), output(p, "vz")};
#pragma omp parallel for
    for (pith_index k = 0; k < checked; k++) {
        const pith_index i = checked == n ? k : k * (n - 1) / (checked - 1);
        const pull total = pull_on(&c, i);
        for (int axis = 0; axis < 3; axis++) {
            const double v = before[axis][i];
            expect_near(found, after[axis], i, v + kick * total.sum[axis],
                        eta * (fabs(v) + kick * total.size[axis]) + kick * total.doubtful[axis] + 1e-37);
        }
    }
    for (pith_index i = 0; checked < n && i < n; i++)
        for (int axis = 0; axis < 3; axis++)
            expect_near(found, after[axis], i, 0, INFINITY);
}
