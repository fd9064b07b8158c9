#include "workloads/catalog.h"

#include <stdlib.h>

/* Neighbouring positions that are checked together, so that whole cache lines are read. */
enum { GROUP = 64 };

typedef struct layer {
    pith_index channels, positions, reach;
    double alpha_over_n, beta, k;
    const float *x, *dy; /* dy is NULL going forward */
    const array *result;
} layer;

/* Of one element: omega^-beta, and its term in its neighbours' gradients. */
typedef struct weights {
    double power, term;
} weights;

static pith_index window_begin(const layer *l, pith_index c)
{
    return c > l->reach ? c - l->reach : 0;
}

static pith_index window_end(const layer *l, pith_index c)
{
    return c + l->reach < l->channels ? c + l->reach + 1 : l->channels;
}

/* `origin` is the place of the same position in channel 0. */
static weights weights_of(const layer *l, pith_index origin, pith_index c)
{
    double squares = 0;
    for (pith_index j = window_begin(l, c); j < window_end(l, c); j++)
        squares += pow(l->x[origin + j * l->positions], 2);
    const double omega = l->k + l->alpha_over_n * squares;
    const double power = pow(omega, -l->beta);
    const pith_index i = origin + c * l->positions;
    return (weights){power, l->dy ? power / omega * l->x[i] * l->dy[i] : 0};
}

/* `column` has the weights of every channel, GROUP apart. */
static void expect_element(findings *found, const layer *l, pith_index origin, pith_index c,
                           const weights *column)
{
    const pith_index i = origin + c * l->positions;
    double value = column[c * GROUP].power * (l->dy ? l->dy[i] : l->x[i]);
    double size = fabs(value);
    for (pith_index j = window_begin(l, c); l->dy && j < window_end(l, c); j++) {
        const double part = 2 * l->alpha_over_n * l->beta * l->x[i] * column[j * GROUP].term;
        value -= part;
        size += fabs(part);
    }
    expect_near(found, l->result, i, value, 1e-5 * size + 1e-30);
}

void lrn_check(const problem *p, findings *found)
{
    const bool forward = is_variant(p, "forward");
    const layer l = {
        .channels = whole(p, "channels"),
        .positions = whole(p, "depth") * whole(p, "height") * whole(p, "width"),
        .reach = (whole(p, "window") - 1) / 2,
        .alpha_over_n = real(p, "alpha") / real(p, "window"),
        .beta = real(p, "beta"),
        .k = real(p, "k"),
        .x = input(p, "x"),
        .dy = forward ? NULL : input(p, "dy"),
        .result = output(p, forward ? "y" : "dx"),
    };
    const pith_index groups = divide_up(l.positions, GROUP);
    const pith_index jobs = whole(p, "batch") * groups;
#pragma omp parallel
    {
        weights *table = reference_memory(found, l.channels * GROUP, sizeof *table);
#pragma omp for
        for (pith_index job = 0; job < jobs; job++) {
            const pith_index first = job % groups * GROUP;
            const pith_index origin = job / groups * l.channels * l.positions + first;
            const pith_index count = l.positions - first < GROUP ? l.positions - first : GROUP;
            for (pith_index c = 0; table && c < l.channels; c++)
                for (pith_index k = 0; k < count; k++)
                    table[c * GROUP + k] = weights_of(&l, origin + k, c);
            for (pith_index c = 0; table && c < l.channels; c++)
                for (pith_index k = 0; k < count; k++)
                    expect_element(found, &l, origin + k, c, table + k);
        }
        free(table);
    }
}
