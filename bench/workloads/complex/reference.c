#include "workloads/catalog.h"

#include <complex.h>

/* One step at a time: the kernel's jump is what is being checked. */
static uint64_t step(uint64_t state)
{
    return (2806196910506780709U * state + 1) % (UINT64_C(1) << 63);
}

static double witness_after(uint64_t state, bool single)
{
    double u[4];
    for (int k = 0; k < 4; k++) {
        state = step(state);
        u[k] = (double)state / 0x1p63;
        u[k] = single ? (float)u[k] : u[k];
    }
    double complex z = u[0] + u[1] * I;
    double complex w = u[2] + u[3] * I;
    return cabs(z * w) + 2 * pow(cabs(z + w), 2) + 3 * pow(cabs(z - w), 2) +
           4 * creal(z * conj(w) + w * conj(z)) + 5 * cabs(conj(z) / w);
}

void complex_check(const problem *p, findings *found)
{
    const pith_index n = whole(p, "n");
    const bool single = is_variant(p, "f32");
    const array *passed = output(p, "passed");
    const array *witness = output(p, "witness");
    uint64_t state = (uint64_t)whole(p, "seed");
    pith_index steps = 0;
#pragma omp parallel for schedule(static) firstprivate(state, steps)
    for (pith_index i = 0; i < n; i++) {
        for (; steps < i; steps++)
            state = step(state);
        double expected = witness_after(state, single);
        expect_equal(found, passed, i, 5);
        expect_near(found, witness, i, expected, (single ? 1e-5 : 1e-13) * expected);
    }
}
