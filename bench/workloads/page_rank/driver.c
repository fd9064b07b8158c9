#include "kernels.h"
#include "workloads/catalog.h"

#include <inttypes.h>

static const parameter parameters[] = {
    {"n_pages", "number of pages", {WHOLE, 2, 60000}, .presets = {301, 4096, 20000}},
    {"iterations", "iterations in one repetition", {WHOLE, 1, 10000}, .presets = {7, 10, 100}},
    {"link_divisor",
     "one in this many possible links is generated",
     {WHOLE, 1, 0x1p53},
     .presets = {29, 2, 2}},
    {"damping", "probability of following a link", {REAL, 0, 0.95}, .presets = {0.85, 0.85, 0.85}},
    {0},
};

static pith_index bands(const problem *p)
{
    (void)p;
    return BANDS;
}

static const formula formulas[] = {{"bands", .value = bands}, {0}};

static uint32_t links_from(const int32_t *row, pith_index n)
{
    uint32_t count = 0;
    for (pith_index j = 0; j < n; j++)
        count += (uint32_t)row[j];
    return count;
}

/* The diagonal's own random number is free to choose the link of a row left empty. */
static void generate_links(portion part)
{
    const pith_index n = whole(part.problem, "n_pages");
    const uint64_t threshold = UINT64_MAX / (uint64_t)whole(part.problem, "link_divisor");
    for (pith_index i = part.begin; i < part.end; i++) {
        int32_t *row = (int32_t *)part.data + i * n;
        for (pith_index j = 0; j < n; j++)
            row[j] = random_bits(part.random, i * n + j) <= threshold;
        row[i] = 0;
        if (links_from(row, n) == 0)
            row[(i + random_whole(part.random, i * n + i, 1, n - 1)) % n] = 1;
    }
}

static void generate_out_degree(portion part)
{
    const pith_index n = whole(part.problem, "n_pages");
    const int32_t *links = input(part.problem, "links");
    uint32_t *out_degree = part.data;
    for (pith_index i = part.begin; i < part.end; i++)
        out_degree[i] = links_from(links + i * n, n);
}

static void generate_rank(portion part)
{
    const float even = 1 / (float)whole(part.problem, "n_pages");
    float *rank = part.data;
    for (pith_index i = part.begin; i < part.end; i++)
        rank[i] = even;
}

static const array_spec arrays[] = {
    {"links", INPUT, PITH_I32, .shape = {"n_pages", "n_pages"}, .generate = generate_links,
     .valid = {WHOLE, 0, 1}},
    {"out_degree", INPUT, PITH_U32, .shape = {"n_pages"}, .generate = generate_out_degree},
    {"rank", IN_OUT, PITH_F32, .shape = {"n_pages"}, .generate = generate_rank,
     .valid = {REAL_ABOVE, 0, 1e33}},
    {"max_change", OUTPUT, PITH_F32, .shape = {"iterations"}},
    {"share", WORK, PITH_F32, .shape = {"n_pages"}},
    {"inflow", WORK, PITH_F32, .shape = {"bands", "n_pages"}},
    {0},
};

static outcome validate(const problem *p)
{
    const pith_index n = whole(p, "n_pages");
    const int32_t *links = input(p, "links");
    const uint32_t *out_degree = input(p, "out_degree");
    for (pith_index i = 0; i < n; i++) {
        const uint32_t count = links_from(links + i * n, n);
        if (count == 0)
            return REFUSAL("row %" PRId64 " of links is empty, but every out_degree must be at least 1", i);
        if (count != out_degree[i])
            return REFUSAL("out_degree[%" PRId64 "] is %u, but that row of links sums to %u", i,
                           out_degree[i], count);
    }
    return DONE;
}

static cost cost_of(const problem *p)
{
    double n = real(p, "n_pages");
    double iterations = real(p, "iterations");
    return (cost){.bytes = iterations * (4 * n * n + 12 * n), .operations = 2 * iterations * n * n};
}

/* Nothing returns to the host. */
static pith_status iterate(trial *t, pith_index iteration)
{
    const problem *p = t->problem;
    const pith_index n = whole(p, "n_pages");
    PITH_SCOPED(pith_view) *change = NULL;
    PITH_TRY(pith_view_slice(view_of(t, "max_change"), PITH_SLICES(pith_at(iteration)), &change));
    PITH_TRY(page_rank_gather(t->queue, pith_range_2d(0, BANDS, 0, n), n, view_of(t, "links"),
                              view_of(t, "share"), view_of(t, "inflow")));
    return page_rank_update_into(t->queue, pith_range(0, n), change, n, (float)real(p, "damping"),
                                 view_of(t, "inflow"), view_of(t, "out_degree"), view_of(t, "rank"),
                                 view_of(t, "share"));
}

static pith_status run(trial *t)
{
    PITH_TRY(page_rank_share(t->queue, pith_range(0, whole(t->problem, "n_pages")), view_of(t, "rank"),
                             view_of(t, "out_degree"), view_of(t, "share")));
    for (pith_index k = 0; k < whole(t->problem, "iterations"); k++)
        PITH_TRY(iterate(t, k));
    return PITH_OK;
}

const workload page_rank_workload = {
    .name = "page-rank",
    .summary = "PageRank by power iteration on a dense link matrix",
    .pattern = "column sums by bands, then a maximum reduction",
    .bound = MEMORY_BOUND,
    .parameters = parameters,
    .formulas = formulas,
    .arrays = arrays,
    .validate = validate,
    .cost = cost_of,
    .run = run,
    .check = page_rank_check,
};
