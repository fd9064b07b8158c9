/* The same electrons, unsorted, with running sums and a potential from Hartley's transform. Their paths part
 * from any other computation's in time, so only the first steps are compared; after those the charge must
 * still be conserved. */
#include "workloads/catalog.h"

#include <stdlib.h>

enum { COMPARED_STEPS = 200 };

typedef struct plasma {
    pith_index size[2], nodes, count; /* along x and y */
    double width;
    double *energy, *density, *field[2], *potential, *scratch, *waves;
    double (*place)[2], (*velocity)[2];
} plasma;

static void load(const plasma *s)
{
    static const uint64_t steps[] = {0xC13FA9A902A6328FU, 0x91E10DA5C79E7B1CU, 0x6A09E667F3BCC908U};
#pragma omp parallel for
    for (pith_index p = 0; p < s->count; p++) {
        double u[3];
        for (int k = 0; k < 3; k++)
            u[k] = ldexp((double)((uint64_t)p * steps[k] >> 12) + 0.5, -52);
        const double speed = sqrt(-2 * log(((double)p + 0.5) / (double)s->count));
        s->place[p][0] = (double)s->size[0] * (u[1] - 0.02 * sin(2 * M_PI * u[1]) / (2 * M_PI));
        s->place[p][1] = (double)s->size[1] * u[2];
        s->velocity[p][0] = speed * cos(2 * M_PI * u[0]);
        s->velocity[p][1] = speed * sin(2 * M_PI * u[0]);
    }
    for (pith_index k = 0; k < s->nodes; k++)
        s->field[0][k] = -0.04 * sin(2 * M_PI * (double)(k % s->size[0]) / (double)s->size[0]);
}

/* One of the four nodes around an electron, whose place is never wrapped. */
static pith_index corner(const plasma *s, const double place[2], int which, double *share)
{
    pith_index node = 0;
    *share = 1;
    for (int axis = 1; axis >= 0; axis--) {
        const double line = floor(place[axis]) + (which >> axis & 1);
        const pith_index rest = (pith_index)line % s->size[axis];
        node = node * s->size[axis] + rest + (rest < 0 ? s->size[axis] : 0);
        *share *= 1 - fabs(place[axis] - line);
    }
    return node;
}

static void deposit(const plasma *s)
{
    memset(s->density, 0, (size_t)s->nodes * sizeof *s->density);
#pragma omp parallel for if (s->count > 100000)
    for (pith_index p = 0; p < s->count; p++)
        for (int which = 0; which < 4; which++) {
            double share;
            const pith_index node = corner(s, s->place[p], which, &share);
#pragma omp atomic
            s->density[node] += share * (double)s->nodes / (double)s->count;
        }
}

static void push(const plasma *s, double kick)
{
#pragma omp parallel for if (s->count > 100000)
    for (pith_index p = 0; p < s->count; p++) {
        for (int which = 0; which < 4; which++) {
            double share;
            const pith_index node = corner(s, s->place[p], which, &share);
            for (int axis = 0; axis < 2; axis++)
                s->velocity[p][axis] -= kick * share * s->field[axis][node];
        }
        for (int axis = 0; axis < 2; axis++)
            s->place[p][axis] += 0.1 * s->velocity[p][axis] / s->width;
    }
}

/* Of the potential, along both axes. It is its own inverse, and makes the Laplacian diagonal. */
static void transform(const plasma *s)
{
    for (int axis = 0; axis < 2; axis++) {
        const pith_index n = s->size[axis], stride = axis ? s->size[0] : 1;
        for (pith_index k = 0; k < n; k++)
            s->waves[k] = sqrt(2 / (double)n) * sin(2 * M_PI * (double)k / (double)n + M_PI / 4);
#pragma omp parallel for if (s->nodes > 1000)
        for (pith_index node = 0; node < s->nodes; node++) {
            const pith_index mode = node / stride % n;
            double sum = 0;
            for (pith_index k = 0, turn = 0; k < n; k++, turn += mode - (turn + mode >= n ? n : 0))
                sum += s->waves[turn] * s->potential[node + (k - mode) * stride];
            s->scratch[node] = sum;
        }
        memcpy(s->potential, s->scratch, (size_t)s->nodes * sizeof *s->scratch);
    }
}

/* Returns the field's energy for each unit of area. */
static double find_field(const plasma *s)
{
    const pith_index nx = s->size[0], ny = s->size[1];
    for (pith_index k = 0; k < s->nodes; k++)
        s->potential[k] = 1 - s->density[k];
    transform(s);
    for (pith_index i = 0; i < ny; i++)
        for (pith_index j = 0; j < nx; j++) {
            const double a = 2 * sin(M_PI * (double)j / (double)nx),
                         b = 2 * sin(M_PI * (double)i / (double)ny);
            s->potential[i * nx + j] *= i + j ? s->width * s->width / (a * a + b * b) : 0;
        }
    transform(s);
    double energy = 0;
    for (pith_index k = 0; k < s->nodes; k++) {
        const pith_index row = k - k % nx;
        s->field[0][k] =
            (s->potential[row + (k + nx - 1) % nx] - s->potential[row + (k + 1) % nx]) / (2 * s->width);
        s->field[1][k] = (s->potential[(k + s->nodes - nx) % s->nodes] - s->potential[(k + nx) % s->nodes]) /
                         (2 * s->width);
        energy += (s->field[0][k] * s->field[0][k] + s->field[1][k] * s->field[1][k]) / 2;
    }
    return energy / (double)s->nodes;
}

static plasma lay_out(const problem *p, double *memory)
{
    const pith_index nodes = whole(p, "nx") * whole(p, "ny"), count = nodes * whole(p, "per_cell");
    double *grids = memory + COMPARED_STEPS, *electrons = grids + 6 * nodes;
    return (plasma){{whole(p, "nx"), whole(p, "ny")},
                    nodes,
                    count,
                    4 * M_PI / real(p, "nx"),
                    memory,
                    grids,
                    {grids + nodes, grids + 2 * nodes},
                    grids + 3 * nodes,
                    grids + 4 * nodes,
                    grids + 5 * nodes,
                    (double(*)[2])electrons,
                    (double(*)[2])electrons + count};
}

static void simulate(const problem *p, void *memory)
{
    const plasma s = lay_out(p, memory);
    load(&s);
    for (pith_index step = 0; step < whole(p, "steps") && step < COMPARED_STEPS; step++) {
        deposit(&s);
        s.energy[step] = is_variant(p, "landau") ? find_field(&s) : 0;
        push(&s, step ? 0.1 : 0.05);
    }
}

void plasma_check(const problem *p, findings *found)
{
    const pith_index nodes = whole(p, "nx") * whole(p, "ny"), steps = whole(p, "steps");
    const double *expected = reference_once(found, COMPARED_STEPS + nodes * (6 + 4 * whole(p, "per_cell")),
                                            sizeof(double), simulate);
    if (!expected)
        return;
    const array *a = output(p, "density");
    const double *density = output_elements(p, "density"),
                 drift = 1e-10 * exp(0.06 * fmin((double)steps, COMPARED_STEPS));
    long double total = 0;
    for (pith_index k = 0; k < nodes; k++) {
        if (steps <= COMPARED_STEPS)
            expect_near(found, a, k, expected[COMPARED_STEPS + k], drift);
        expect_that(found, a, k, density[k] >= 0 && isfinite(density[k]),
                    "a density must be finite, and not negative");
        total += density[k];
    }
    expect_that(found, a, nodes - 1, fabs((double)total / (double)nodes - 1) <= 1e-14,
                "the total charge is not conserved");
    for (pith_index step = 0; is_variant(p, "landau") && step < steps && step < COMPARED_STEPS; step++)
        expect_near(found, output(p, "energy"), step, expected[step],
                    5 * drift * sqrt(expected[0] * expected[step]));
}
