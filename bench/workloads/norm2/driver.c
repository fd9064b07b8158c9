#include "kernels.h"
#include "workloads/catalog.h"

static const parameter parameters[] = {
    {"n", "number of elements", {WHOLE, 1, INT32_MAX}, .presets = {100003, 67108864, 536870912}},
    {0},
};

static void generate_x(portion part)
{
    float *x = part.data;
    for (pith_index i = part.begin; i < part.end; i++)
        x[i] = (float)((i + 1) % 7);
}

static const array_spec arrays[] = {
    {"x", INPUT, PITH_F32, .shape = {"n"}, .generate = generate_x},
    {"norm", OUTPUT, PITH_F32, .shape = {"1"}, .on_host = true},
    {0},
};

static outcome validate(const problem *p)
{
    const pith_index n = whole(p, "n");
    const float *x = input(p, "x");
    double squares = 0;
    for (pith_index i = 0; i < n; i++)
        squares += widened_square(x[i]);
    double norm = sqrt(squares);
    if (norm == 0 || (norm >= FLT_MIN && norm <= FLT_MAX))
        return DONE;
    return REFUSAL("the norm of x is %g, but must be 0 or a normal f32 number", norm);
}

static cost cost_of(const problem *p)
{
    return (cost){.bytes = 4 * real(p, "n"), .operations = 2 * real(p, "n") + 1};
}

static pith_status run(trial *t)
{
    double squares = 0;
    PITH_TRY(norm2_squares(t->queue, pith_range(0, whole(t->problem, "n")), &squares, view_of(t, "x")));
    *(float *)host_output(t, "norm") = (float)sqrt(squares);
    return PITH_OK;
}

const workload norm2_workload = {
    .name = "norm2",
    .summary = "the Euclidean length of a vector",
    .pattern = "sum reduction with a wider accumulator",
    .bound = MEMORY_BOUND,
    .parameters = parameters,
    .arrays = arrays,
    .validate = validate,
    .cost = cost_of,
    .run = run,
    .check = norm2_check,
};
