/* Prefix sums and sorting. */
#include "cases/cases.h"
#include "harness/elements.h"

/* ---- scan ---- */

static const parameter scan_parameters[] = {
    {"n", "number of terms", {WHOLE, 1, INT32_MAX}, .presets = {10007, 1e6, 1e8}},
    {"variant", "their type", .choices = {"i32", "f64"}},
    {0},
};

/* Small whole numbers make every order of summation exact. */
static const array_spec scan_arrays[] = {
    {"terms", INPUT, PITH_I32, .shape = {"n"}, .variants = "i32", .uniform = {WHOLE, -100, 100}},
    {"terms", INPUT, PITH_F64, .shape = {"n"}, .variants = "f64", .uniform = {WHOLE, -100, 100}},
    {"sums", OUTPUT, PITH_I32, .shape = {"n"}, .variants = "i32"},
    {"sums", OUTPUT, PITH_F64, .shape = {"n"}, .variants = "f64"},
    {0},
};

static cost scan_cost(const problem *p)
{
    return (cost){.bytes = 2 * array_bytes(output(p, "sums")), .operations = real(p, "n")};
}

static pith_status scan(trial *t)
{
    return pith_prefix_sum_inclusive(t->queue, view_of(t, "sums"), view_of(t, "terms"));
}

static void check_scan(const problem *p, findings *found)
{
    const pith_index n = whole(p, "n");
    const array *sums = output(p, "sums");
    const pith_type type = sums->spec->type;
    const void *terms = input(p, "terms");
#pragma omp parallel for
    for (pith_index i = 0; i < n; i++) {
        double before = i ? number_at(type, sums->after.data, i - 1) : 0;
        expect_near(found, sums, i, before + number_at(type, terms, i), 0);
    }
}

static const workload scan_case = {"scan",
                                   "an inclusive prefix sum",
                                   .parameters = scan_parameters,
                                   .arrays = scan_arrays,
                                   .cost = scan_cost,
                                   .run = scan,
                                   .check = check_scan};

/* ---- sort and sort-pairs ---- */

static const parameter sort_parameters[] = {
    {"n", "number of keys", {WHOLE, 1, INT32_MAX}, .presets = {10007, 1e6, 2e7}},
    {"variant", "their type", .choices = {"u32", "f64"}},
    {0},
};

static void generate_places(portion part)
{
    uint32_t *places = part.data;
    for (pith_index i = part.begin; i < part.end; i++)
        places[i] = (uint32_t)i;
}

/* Plain sorting uses the table from its second row. */
static const array_spec sort_arrays[] = {
    {"values", IN_OUT, PITH_U32, .shape = {"n"}, .generate = generate_places},
    {"keys", IN_OUT, PITH_U32, .shape = {"n"}, .variants = "u32", .uniform = {WHOLE, 0, UINT32_MAX}},
    {"keys", IN_OUT, PITH_F64, .shape = {"n"}, .variants = "f64", .uniform = {REAL, -1, 1}},
    {0},
};

/* The least that a sort can move. */
static cost sort_cost(const problem *p)
{
    cost work = {0};
    FOR_ARRAYS(k, p, IN_OUT)
        work.bytes += 2 * array_bytes(&p->arrays[k]);
    return work;
}

static pith_status sort(trial *t)
{
    return pith_sort(t->queue, view_of(t, "keys"));
}

static pith_status sort_pairs(trial *t)
{
    return pith_sort_by_key(t->queue, view_of(t, "keys"), view_of(t, "values"));
}

/* A sum of hashes, which no order of the pairs changes. `values` may be NULL. */
static uint64_t fingerprint(pith_index n, pith_type type, const void *keys, const uint32_t *values)
{
    uint64_t sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (pith_index i = 0; i < n; i++)
        sum += random_bits((random_stream){(uint64_t)integer_at(type, keys, i)}, values ? values[i] : 0);
    return sum;
}

/* Stability is not asked for, since not every peer has it. */
static void check_order(const problem *p, findings *found, const uint32_t *before, const uint32_t *after)
{
    const pith_index n = whole(p, "n");
    const array *keys = output(p, "keys");
    const pith_type type = keys->spec->type;
    const void *sorted = keys->after.data;
#pragma omp parallel for
    for (pith_index i = 1; i < n; i++)
        expect_that(found, keys, i, number_at(type, sorted, i - 1) <= number_at(type, sorted, i),
                    "the key before it is larger");
    bool same = fingerprint(n, type, sorted, after) == fingerprint(n, type, keys->before.data, before);
    expect_that(found, keys, 0, same, "the output is no permutation of the input");
}

static void check_sort(const problem *p, findings *found)
{
    check_order(p, found, NULL, NULL);
}

static void check_sort_pairs(const problem *p, findings *found)
{
    check_order(p, found, input(p, "values"), output_elements(p, "values"));
}

static const workload sort_case = {"sort",
                                   "random keys put in order",
                                   .bound = COMPUTE_BOUND,
                                   .parameters = sort_parameters,
                                   .arrays = sort_arrays + 1,
                                   .cost = sort_cost,
                                   .run = sort,
                                   .check = check_sort};

static const workload sort_pairs_case = {"sort-pairs",           "the same, each key with a 32-bit value",
                                         .bound = COMPUTE_BOUND, .parameters = sort_parameters,
                                         .arrays = sort_arrays,  .cost = sort_cost,
                                         .run = sort_pairs,      .check = check_sort_pairs};

const bench_case algorithm_cases[] = {
    {&scan_case, run_workload, "n=1e6 n=1e8 n=1e8,variant=f64"},
    {&sort_case, run_spoiling_workload, "n=1e6 n=2e7 n=2e7,variant=f64"},
    {&sort_pairs_case, run_spoiling_workload, "n=1e6 n=2e7"},
    {0},
};
