#include "kernels.h"
#include "workloads/catalog.h"

#include <inttypes.h>

static const parameter parameters[] = {
    {"n_pairs", "number of independent alignments", {WHOLE, 1, INT32_MAX}, .presets = {301, 4096, 1048576}},
    {"max_query", "the longest query", {WHOLE, 1, MAX_QUERY}, .presets = {75, 192, 192}},
    {"max_target", "the longest target", {WHOLE, 1, 4096}, .presets = {131, 384, 384}},
    {"del_open", "cost of opening a deletion", {WHOLE, 0, 100}, .presets = {6, 6, 6}},
    {"del_extend", "cost per deleted base", {WHOLE, 1, 100}, .presets = {1, 1, 1}},
    {"ins_open", "cost of opening an insertion", {WHOLE, 0, 100}, .presets = {6, 6, 6}},
    {"ins_extend", "cost per inserted base", {WHOLE, 1, 100}, .presets = {1, 1, 1}},
    {"band", "the largest distance from the diagonal", {WHOLE, 1, 4096}, .presets = {15, 100, 100}},
    {"end_bonus", "enters the limit on the band", {WHOLE, 0, 100}, .presets = {5, 5, 5}},
    {"zdrop", "the fall in score that ends an alignment, or 0", {WHOLE, 0, 10000}, .presets = {20, 100, 100}},
    {0},
};

/* ---- Generated reads ---- */

enum { UNKNOWN_BASE = 4 };

static void generate_query(portion part)
{
    const pith_index length = whole(part.problem, "max_query");
    uint8_t *query = part.data;
    for (pith_index j = part.begin * length; j < part.end * length; j++) {
        int64_t draw = random_whole(part.random, j, 0, 399);
        query[j] = (uint8_t)(draw < 4 ? UNKNOWN_BASE : draw % 4);
    }
}

/* The numbers of one stream, in order. */
typedef struct dice {
    random_stream random;
    pith_index thrown;
} dice;

static pith_index throw_below(dice *d, pith_index limit)
{
    return random_whole(d->random, d->thrown++, 0, limit - 1);
}

/* Copies as much as fits, with 4% of the bases changed, 0.5% dropped and 0.5% followed by extra ones. */
static pith_index mutate(dice *d, const uint8_t *query, pith_index length, uint8_t *target, pith_index room)
{
    pith_index made = 0;
    for (pith_index j = 0; j < length && made < room; j++) {
        const pith_index fate = throw_below(d, 200);
        if (fate != 8)
            target[made++] = (uint8_t)(fate < 8 ? (query[j] + 1 + throw_below(d, 3)) % 4 : query[j]);
        for (pith_index extra = fate == 9 ? 1 + throw_below(d, 4) : 0; extra > 0 && made < room; extra--)
            target[made++] = (uint8_t)throw_below(d, 4);
    }
    return made;
}

/* Given lengths are not yet validated here, hence the limit on them. */
static void generate_target(portion part)
{
    const pith_index max_query = whole(part.problem, "max_query");
    const pith_index max_target = whole(part.problem, "max_target");
    const uint8_t *query = input(part.problem, "query");
    const int32_t *query_len = input(part.problem, "query_len");
    for (pith_index pair = part.begin; pair < part.end; pair++) {
        dice d = {{random_bits(part.random, pair)}, 0};
        uint8_t *target = (uint8_t *)part.data + pair * max_target;
        pith_index made =
            mutate(&d, query + pair * max_query, pith_min(query_len[pair], max_query), target, max_target);
        if (throw_below(&d, 4) == 0)
            made = throw_below(&d, made + 1);
        while (made < max_target)
            target[made++] = (uint8_t)throw_below(&d, 4);
    }
}

static void generate_query_len(portion part)
{
    const pith_index max_query = whole(part.problem, "max_query");
    int32_t *query_len = part.data;
    for (pith_index pair = part.begin; pair < part.end; pair++)
        query_len[pair] = (int32_t)random_whole(part.random, pair, 1, max_query);
}

static void generate_target_len(portion part)
{
    const pith_index max_target = whole(part.problem, "max_target");
    const int32_t *query_len = input(part.problem, "query_len");
    int32_t *target_len = part.data;
    for (pith_index pair = part.begin; pair < part.end; pair++)
        target_len[pair] =
            (int32_t)pith_min(max_target, query_len[pair] + random_whole(part.random, pair, 0, 200));
}

static void generate_subst(portion part)
{
    int8_t *subst = part.data;
    for (pith_index t = part.begin; t < part.end; t++)
        for (pith_index q = 0; q < BASES; q++)
            subst[t * BASES + q] = (int8_t)(t == UNKNOWN_BASE || q == UNKNOWN_BASE ? -1 : t == q ? 1 : -4);
}

static const array_spec arrays[] = {
    {"query", INPUT, PITH_U8, .shape = {"n_pairs", "max_query"}, .generate = generate_query},
    {"query_len", INPUT, PITH_I32, .shape = {"n_pairs"}, .generate = generate_query_len},
    {"target", INPUT, PITH_U8, .shape = {"n_pairs", "max_target"}, .generate = generate_target},
    {"target_len", INPUT, PITH_I32, .shape = {"n_pairs"}, .generate = generate_target_len},
    {"seed_score", INPUT, PITH_I32, .shape = {"n_pairs"}, .uniform = {WHOLE, 19, 235},
     .valid = {WHOLE, 1, 1e6}},
    {"subst", INPUT, PITH_I8, .shape = {"5", "5"}, .generate = generate_subst},
    {"score", OUTPUT, PITH_I32, .shape = {"n_pairs"}},
    {"query_end", OUTPUT, PITH_I32, .shape = {"n_pairs"}},
    {"target_end", OUTPUT, PITH_I32, .shape = {"n_pairs"}},
    {"full_score", OUTPUT, PITH_I32, .shape = {"n_pairs"}},
    {"full_target_end", OUTPUT, PITH_I32, .shape = {"n_pairs"}},
    {"max_offset", OUTPUT, PITH_I32, .shape = {"n_pairs"}},
    {"keys", WORK, PITH_I32, .shape = {"n_pairs"}},
    {"order", WORK, PITH_I32, .shape = {"n_pairs"}},
    {0},
};

/* ---- Given reads ---- */

/* What lies past the end of a sequence is never read, and may be anything. */
static outcome require_sequences(const problem *p, const char *name, const char *lengths_name,
                                 pith_index longest)
{
    if (require_values(p, lengths_name, EVERY_COLUMN, (interval){WHOLE, 1, (double)longest}))
        return REFUSED;
    const pith_index pairs = whole(p, "n_pairs");
    const uint8_t *bases = input(p, name);
    const int32_t *lengths = input(p, lengths_name);
    for (pith_index pair = 0; pair < pairs; pair++, bases += longest)
        for (int j = 0; j < lengths[pair]; j++)
            if (bases[j] >= BASES)
                return REFUSAL("%s[%" PRId64 ", %d] is %d, but must be a base from 0 to 4", name, pair, j,
                               bases[j]);
    return DONE;
}

static outcome validate(const problem *p)
{
    PITH_TRY(require_sequences(p, "query", "query_len", whole(p, "max_query")));
    return require_sequences(p, "target", "target_len", whole(p, "max_target"));
}

/* ---- Running ---- */

static scoring scoring_of(const problem *p)
{
    return (scoring){
        .del_open = (int32_t)whole(p, "del_open"),
        .del_extend = (int32_t)whole(p, "del_extend"),
        .ins_open = (int32_t)whole(p, "ins_open"),
        .ins_extend = (int32_t)whole(p, "ins_extend"),
        .band = (int32_t)whole(p, "band"),
        .end_bonus = (int32_t)whole(p, "end_bonus"),
        .zdrop = (int32_t)whole(p, "zdrop"),
    };
}

/* The cells are a nominal count, which ignores early stops. */
static cost cost_of(const problem *p)
{
    const scoring by = scoring_of(p);
    const pith_index pairs = whole(p, "n_pairs");
    const int32_t *q = input(p, "query_len");
    const int32_t *t = input(p, "target_len");
    const int32_t best_match = best_match_of(input(p, "subst"));
    cost total = {0};
    for (pith_index pair = 0; pair < pairs; pair++) {
        total.bytes += q[pair] + t[pair] + 36;
        total.operations += 14.0 * q[pair] * pith_min(t[pair], q[pair] + band_for(by, best_match, q[pair]));
    }
    return total;
}

static pith_status sort_pairs(trial *t, batch all)
{
    pith_view *keys = view_of(t, "keys");
    pith_view *order = view_of(t, "order");
    PITH_TRY(extend2_rank(t->queue, pith_range(0, all.count), all.max_query, view_of(t, "query_len"), keys,
                          order));
    return pith_sort_by_key(t->queue, keys, order);
}

/* A CPU fills its vectors with pairs, if scratch has room for them. On a GPU a few pairs share a warp. Where
 * members only take turns, a few show that the sharing works. */
static pith_status run(trial *t)
{
    const problem *p = t->problem;
    if (suits(t, PLAIN_KERNELS))
        return extend2_pairs(t->queue, pith_range(0, whole(p, "n_pairs")), scoring_of(p), view_of(t, "query"),
                             view_of(t, "target"), view_of(t, "query_len"), view_of(t, "target_len"),
                             view_of(t, "seed_score"), view_of(t, "subst"), view_of(t, "score"),
                             view_of(t, "query_end"), view_of(t, "target_end"), view_of(t, "full_score"),
                             view_of(t, "full_target_end"), view_of(t, "max_offset"));

    const batch all = {(int32_t)whole(p, "n_pairs"), (int32_t)whole(p, "max_query"),
                       (int32_t)whole(p, "max_target")};
    const pith_index per_pair = FIELDS * ((pith_index)all.max_query + 1);
    const bool in_step = suits(t, CPU_KERNELS) &&
                         MOST_PAIRS * per_pair * (pith_index)sizeof(int32_t) <= t->device->scratch_bytes;
    const int pairs = in_step ? MOST_PAIRS : 1;
    const pith_policy teams = pith_league(divide_up(all.count, pairs), suits(t, GPU_SIZES) ? 8 : 3);
    PITH_TRY(sort_pairs(t, all));
    return (in_step ? extend2_in_step : extend2_singly)(
        t->queue, pith_dynamic(teams, 1), scoring_of(p), all, view_of(t, "order"), view_of(t, "query"),
        view_of(t, "target"), view_of(t, "query_len"), view_of(t, "target_len"), view_of(t, "seed_score"),
        view_of(t, "subst"), view_of(t, "score"), view_of(t, "query_end"), view_of(t, "target_end"),
        view_of(t, "full_score"), view_of(t, "full_target_end"), view_of(t, "max_offset"), pairs * per_pair);
}

const workload extend2_workload = {
    .name = "extend2",
    .summary = "banded extension of DNA matches, as in BWA-MEM",
    .pattern = "a sort, then a league of uneven jobs with a nested scan",
    .bound = COMPUTE_BOUND,
    .parameters = parameters,
    .arrays = arrays,
    .validate = validate,
    .cost = cost_of,
    .run = run,
    .check = extend2_check,
};
