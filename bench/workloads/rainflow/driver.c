#include "kernels.h"
#include "workloads/catalog.h"
#include "workloads/ragged.h"

#include <float.h>

static const parameter parameters[] = {
    {"num_histories", "number of independent histories", {WHOLE, 1, 0x1p28}, .presets = {301, 10000, 100000}},
    {"length_unit",
     "generated lengths are multiples of this",
     {WHOLE, 2, INT32_MAX},
     .presets = {13, 100, 100}},
    {"max_units", "the largest multiple", {WHOLE, 1, INT32_MAX}, .presets = {10, 10, 10}},
    {"levels", "distinct sample values, or 0 for continuous", {WHOLE, 0, 0x1p53}, .presets = {16, 0, 0}},
    {0},
};

static ragged lengths_of(const problem *p)
{
    return (ragged){whole(p, "num_histories"), whole(p, "length_unit"), 1, whole(p, "max_units")};
}

static pith_index longest(const problem *p)
{
    return whole(p, "length_unit") * whole(p, "max_units");
}

static pith_index bounds(const problem *p)
{
    return whole(p, "num_histories") + 1;
}

static pith_index samples(const problem *p)
{
    return ragged_total(p, lengths_of(p));
}

#define SAMPLES "offsets[num_histories]"

static const formula formulas[] = {
    {"num_histories + 1", .value = bounds, .determines = "num_histories"},
    {SAMPLES, .value = samples},
    {0},
};

static void generate_offsets(portion part)
{
    ragged_generate(part, lengths_of(part.problem));
}

static void generate_history(portion part)
{
    const double levels = real(part.problem, "levels");
    double *history = part.data;
    for (pith_index j = part.begin; j < part.end; j++) {
        double u = random_real(part.random, j, 0, 1);
        history[j] = levels > 0 ? floor(u * levels) / levels : u;
    }
}

static const array_spec arrays[] = {
    {"offsets", INPUT, PITH_I64, .shape = {"num_histories + 1"}, .generate = generate_offsets,
     .valid = {WHOLE, 0, 0x1p53}},
    {"history", INPUT, PITH_F64, .shape = {SAMPLES}, .generate = generate_history,
     .valid = {REAL, -DBL_MAX / 2, DBL_MAX / 2}},
    {"num_records", OUTPUT, PITH_I32, .shape = {"num_histories"}},
    {"records", OUTPUT, PITH_F64, .shape = {SAMPLES, "3"}},
    {"lists", WORK, PITH_F64, .shape = {SAMPLES}},
    {0},
};

static bool within_limit(const problem *p)
{
    return longest(p) <= INT32_MAX && whole(p, "levels") != 1;
}

static outcome validate(const problem *p)
{
    return ragged_require(p, whole(p, "num_histories"), 2, longest(p));
}

/* After a failure the counts may be anything. */
static cost cost_of(const problem *p)
{
    double count = (double)samples(p);
    const pith_index n = whole(p, "num_histories");
    const int32_t *num_records = output_elements(p, "num_records");
    double records = 0;
    for (pith_index i = 0; i < n; i++)
        records += pith_max(num_records[i], 0);
    return (cost){.bytes = 8 * count + 24 * records + 12 * (double)n, .operations = 2 * count + 12 * records};
}

static pith_status clear(trial *t)
{
    return pith_fill(t->queue, view_of(t, "records"), PITH_F64, &(double){0});
}

static pith_status run_plain(trial *t, pith_index histories)
{
    return rainflow_count(t->queue, pith_dynamic(pith_range(0, histories), 32), view_of(t, "offsets"),
                          view_of(t, "history"), view_of(t, "lists"), view_of(t, "num_records"),
                          view_of(t, "records"));
}

static pith_status run_warps(trial *t, pith_index histories)
{
    const pith_index lanes = t->device->max_vector_length;
    const pith_policy league = pith_vectorized(pith_league(teams_by_length(histories, lanes), 1), PITH_AUTO);
    return rainflow_warps(t->queue, pith_resident(league, 512), histories, view_of(t, "offsets"),
                          view_of(t, "history"), packed_view_of(t, "history", PITH_TYPE(double_pair)),
                          view_of(t, "lists"), view_of(t, "num_records"), view_of(t, "records"), ROOM * lanes,
                          PITCH * lanes, lanes, 1);
}

static pith_status run(trial *t)
{
    const pith_index histories = whole(t->problem, "num_histories");
    return suits(t, WARP_KERNELS) ? run_warps(t, histories) : run_plain(t, histories);
}

const workload rainflow_workload = {
    .name = "rainflow",
    .summary = "the load cycles of many histories, by ASTM E1049",
    .pattern = "uneven serial jobs, each with a stack",
    .bound = LATENCY_BOUND,
    .parameters = parameters,
    .formulas = formulas,
    .arrays = arrays,
    .limit = "length_unit * max_units < 2^31, and levels other than 1",
    .within_limit = within_limit,
    .validate = validate,
    .cost = cost_of,
    .clear = clear,
    .run = run,
    .check = rainflow_check,
};
