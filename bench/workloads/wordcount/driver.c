#include "kernels.h"
#include "workloads/catalog.h"

static const parameter parameters[] = {
    {"n", "length of the text in bytes", {WHOLE, 1, INT32_MAX}, .presets = {100003, 67108864, 268435456}},
    {0},
};

static void generate_text(portion part)
{
    static const uint8_t symbols[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz ";
    uint8_t *text = part.data;
    for (pith_index i = part.begin; i < part.end; i++)
        text[i] = symbols[random_whole(part.random, i, 0, 52)];
}

static const array_spec arrays[] = {
    {"text", INPUT, PITH_U8, .shape = {"n"}, .generate = generate_text},
    {"count", OUTPUT, PITH_I64, .shape = {"1"}, .on_host = true},
    {0},
};

static cost cost_of(const problem *p)
{
    return (cost){.bytes = real(p, "n"), .operations = 2 * real(p, "n")};
}

/* A CPU takes all the text in spans. Elsewhere a span is only what the quads leave over. */
static pith_status run(trial *t)
{
    pith_index n = whole(t->problem, "n");
    pith_index quads = suits(t, CPU_KERNELS) ? 0 : n / 16;
    pith_index rest = 16 * quads;
    pith_view *text = view_of(t, "text");
    int32_t in_quads = 0;
    int32_t in_spans = 0;
    if (quads > 0)
        PITH_TRY(wordcount_quads(t->queue, pith_range(0, quads), &in_quads, text,
                                 packed_view_of(t, "text", PITH_TYPE(quad_u32))));
    if (rest < n)
        PITH_TRY(
            wordcount_spans(t->queue, pith_range(0, divide_up(n - rest, SPAN)), &in_spans, rest, n, text));
    *(int64_t *)host_output(t, "count") = (int64_t)in_quads + in_spans;
    return PITH_OK;
}

const workload wordcount_workload = {
    .name = "wordcount",
    .summary = "the number of words in a text",
    .pattern = "integer sum reduction",
    .bound = MEMORY_BOUND,
    .parameters = parameters,
    .arrays = arrays,
    .cost = cost_of,
    .run = run,
    .check = wordcount_check,
};
