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

static pith_status run(trial *t)
{
    const pith_index n = whole(t->problem, "n");
    const pith_index octets = n / 8;
    int32_t in_octets = 0;
    int32_t in_rest = 0;
    if (octets > 0)
        PITH_TRY(wordcount_octets(t->queue, pith_range(0, octets), &in_octets,
                                  packed_view_of(t, "text", PITH_U64)));
    if (8 * octets < n)
        PITH_TRY(wordcount_bytes(t->queue, pith_range(8 * octets, n), &in_rest, view_of(t, "text")));
    *(int64_t *)host_output(t, "count") = (int64_t)in_octets + in_rest;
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
