#include "kernels.h"
#include "support/clock.h"
#include "workloads/catalog.h"

static const parameter parameters[] = {
    {"min_bytes", "the smallest size", {WHOLE, 1, INT32_MAX}, .presets = {37, 64, 64}},
    {"sizes", "number of sizes, each twice the one before", {WHOLE, 1, 30}, .presets = {9, 16, 22}},
    {"copies", "copies per size and direction", {WHOLE, 1, 0x1p20}, .presets = {3, 256, 16}},
    {0},
};

static pith_index largest(const problem *p)
{
    return whole(p, "min_bytes") << (whole(p, "sizes") - 1);
}

static pith_index total(const problem *p)
{
    return 2 * largest(p) - whole(p, "min_bytes");
}

#define TOTAL "min_bytes * (2^sizes - 1)"
#define LARGEST "min_bytes * 2^(sizes - 1)"

static const formula formulas[] = {
    {TOTAL, .value = total, .determines = "min_bytes"}, {LARGEST, .value = largest}, {0}};

static const array_spec arrays[] = {
    {"src", INPUT, PITH_U8, .shape = {TOTAL}, .on_host = true, .uniform = {WHOLE, 0, 255}},
    {"dst", OUTPUT, PITH_U8, .shape = {TOTAL}, .on_host = true},
    {"buffer", WORK, PITH_U8, .shape = {LARGEST}},
    {0},
};

static bool within_limit(const problem *p)
{
    return total(p) <= INT32_MAX;
}

static cost cost_of(const problem *p)
{
    return (cost){.bytes = 2 * real(p, "copies") * (double)total(p)};
}

static pith_status time_copies(trial *t, const char *name, pith_view *to, pith_view *from)
{
    const pith_index copies = whole(t->problem, "copies");
    double start = clock_seconds();
    for (pith_index k = 0; k < copies; k++)
        PITH_TRY(pith_copy(t->queue, to, from));
    PITH_TRY(pith_queue_fence(t->queue));
    double seconds = clock_seconds() - start;
    report_phase(t, (phase){name, pith_view_describe(to)->count, seconds / (double)copies});
    return PITH_OK;
}

static pith_status round_trip(trial *t, pith_index offset, pith_index bytes)
{
    const pith_slices segment = PITH_SLICES(pith_span(offset, offset + bytes));
    PITH_SCOPED(pith_view) *src = NULL;
    PITH_SCOPED(pith_view) *dst = NULL;
    PITH_SCOPED(pith_view) *buffer = NULL;
    PITH_TRY(pith_view_slice(view_of(t, "src"), segment, &src));
    PITH_TRY(pith_view_slice(view_of(t, "dst"), segment, &dst));
    PITH_TRY(pith_view_slice(view_of(t, "buffer"), PITH_SLICES(pith_span(0, bytes)), &buffer));
    PITH_TRY(time_copies(t, "upload", buffer, src));
    PITH_TRY(memcpy_mark(t->queue, pith_range(0, bytes), buffer));
    PITH_TRY(pith_queue_fence(t->queue));
    return time_copies(t, "download", dst, buffer);
}

static pith_status run(trial *t)
{
    const pith_index smallest = whole(t->problem, "min_bytes");
    for (pith_index bytes = smallest; bytes <= largest(t->problem); bytes *= 2)
        PITH_TRY(round_trip(t, bytes - smallest, bytes));
    return PITH_OK;
}

const workload memcpy_workload = {
    .name = "memcpy",
    .summary = "copies between host and device, over a sweep of sizes",
    .pattern = "deep copies and fences",
    .bound = MEMORY_BOUND,
    .parameters = parameters,
    .formulas = formulas,
    .arrays = arrays,
    .limit = TOTAL " < 2^31",
    .within_limit = within_limit,
    .cost = cost_of,
    .run = run,
    .check = memcpy_check,
};
