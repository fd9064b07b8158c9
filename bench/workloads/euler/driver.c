#include "step.h"
#include "workloads/catalog.h"

static const parameter parameters[] = {
    {"nx", "cells along x, across a width of 1", {WHOLE, GHOSTS, 65536}, .presets = {40, 1024, 4096}},
    {"ny", "cells along y", {WHOLE, GHOSTS, 65536}, .presets = {11, 1024, 4096}},
    {"steps", "time steps per repetition", {WHOLE, 1, INT32_MAX}, .presets = {6, 10, 10}},
    {"variant", "Sod's tube, or a round blast", .choices = {"sod", "blast"}},
    {0},
};

static pith_index padded_rows(const problem *p)
{
    return whole(p, "ny") + 2L * GHOSTS;
}

static pith_index padded_columns(const problem *p)
{
    return whole(p, "nx") + 2L * GHOSTS;
}

static const formula formulas[] = {
    {"ny + 4", .value = padded_rows}, {"nx + 4", .value = padded_columns}, {0}};

#define FIELD(name)                                                \
    {                                                              \
        name, WORK, PITH_F64, .shape = { "4", "ny + 4", "nx + 4" } \
    }

static const array_spec arrays[] = {
    FIELD("gas"),
    FIELD("predicted"),
    FIELD("primitive"),
    FIELD("slope_x"),
    FIELD("slope_y"),
    FIELD("flux_x"),
    FIELD("flux_y"),
    {"clock", WORK, PITH_F64, .shape = {"2"}},
    {"fastest", WORK, PITH_F64, .shape = {"1"}},
    {"state", OUTPUT, PITH_F64, .shape = {"4", "ny", "nx"}},
    {"time", OUTPUT, PITH_F64, .shape = {"1"}},
    {0},
};

/* What the kernels read and write, each by itself. */
static cost cost_of(const problem *p)
{
    const double updates = real(p, "nx") * real(p, "ny") * real(p, "steps");
    return (cost){.bytes = 8 * 136 * updates, .operations = 480 * updates};
}

static flow flow_of(const trial *t)
{
    flow f = {is_variant(t->problem, "sod") ? SOD : BLAST, whole(t->problem, "nx"), whole(t->problem, "ny"),
              .clock = view_of(t, "clock"), view_of(t, "fastest")};
    for (int k = 0; k < FIELDS; k++)
        f.fields[k] = view_of(t, arrays[k].name);
    return f;
}

static pith_status call_step(pith_queue *queue, const flow *f)
{
    for (int stage = 0; stage < STAGES; stage++)
        PITH_TRY(flow_stage(queue, f, stage));
    return flow_find_speed(queue, f);
}

static pith_status record_step(trial *t)
{
    const flow f = flow_of(t);
    pith_sequence *step;
    PITH_TRY(pith_sequence_begin(t->queue));
    const pith_status called = call_step(t->queue, &f), ended = pith_sequence_end(t->queue, &step);
    t->state = step;
    return ended ? ended : called;
}

static void release(trial *t)
{
    pith_sequence_destroy(t->state);
}

static pith_status run(trial *t)
{
    const flow f = flow_of(t);
    PITH_TRY(flow_start(t->queue, &f));
    PITH_TRY(flow_find_speed(t->queue, &f));
    for (pith_index step = 0; step < whole(t->problem, "steps"); step++)
        PITH_TRY(pith_sequence_replay(t->queue, t->state));

    PITH_SCOPED(pith_view) *interior = NULL;
    PITH_TRY(pith_view_slice(
        f.fields[0],
        PITH_SLICES(pith_all(), pith_span(GHOSTS, GHOSTS + f.ny), pith_span(GHOSTS, GHOSTS + f.nx)),
        &interior));
    PITH_TRY(pith_copy(t->queue, view_of(t, "state"), interior));
    return pith_vector_copy_range(t->queue, view_of(t, "time"), 0, f.clock, TIME, 1);
}

/* The density, from black through red to white. */
static void paint(const problem *p, pith_index row, rgb *pixels)
{
    const double *density = (const double *)output_elements(p, "state") + row * whole(p, "nx");
    for (pith_index j = 0; j < whole(p, "nx"); j++) {
        const double heat = 3 * sqrt(density[j]);
        pixels[j] =
            (rgb){(uint8_t)(255 * fmin(fmax(heat - 0.5, 0), 1)),
                  (uint8_t)(255 * fmin(fmax(heat - 1.2, 0), 1)), (uint8_t)(255 * fmin(fmax(heat - 2, 0), 1))};
    }
}

const workload euler_workload = {
    .name = "euler",
    .summary = "compressible flow by second-order finite volumes",
    .pattern = "a recorded sequence of 22 stencils over a struct of fields",
    .bound = MEMORY_BOUND,
    .parameters = parameters,
    .formulas = formulas,
    .arrays = arrays,
    .cost = cost_of,
    .prepare = record_step,
    .release = release,
    .run = run,
    .check = euler_check,
    .picture = {"nx", "ny", 1, paint},
};
