#include "kernels.h"
#include "workloads/catalog.h"
#include "workloads/ragged.h"

static const parameter parameters[] = {
    {"num_keys", "number of keys", {WHOLE, 1, 0x1p28}, .presets = {1001, 40000, 100000}},
    {"max_length",
     "the longest generated key, in bytes",
     {WHOLE, 0, INT32_MAX},
     .presets = {203, 9999, 9999}},
    {"first_seed", "the seed of key 0", {WHOLE, 0, UINT32_MAX}, .presets = {0, 0, 0}},
    {0},
};

static ragged lengths_of(const problem *p)
{
    return (ragged){whole(p, "num_keys"), 1, 0, whole(p, "max_length")};
}

static pith_index bounds(const problem *p)
{
    return whole(p, "num_keys") + 1;
}

static pith_index key_bytes(const problem *p)
{
    return ragged_total(p, lengths_of(p));
}

static const formula formulas[] = {
    {"num_keys + 1", .value = bounds, .determines = "num_keys"},
    {"offsets[num_keys]", .value = key_bytes},
    {0},
};

static void generate_offsets(portion part)
{
    ragged_generate(part, lengths_of(part.problem));
}

/* One random number makes eight bytes. */
static void generate_keys(portion part)
{
    uint8_t *keys = part.data;
    for (pith_index j = part.begin; j < part.end;) {
        uint64_t bits = random_bits(part.random, j / 8) >> (j % 8 * 8);
        for (pith_index end = pith_min((j | 7) + 1, part.end); j < end; j++, bits >>= 8)
            keys[j] = (uint8_t)bits;
    }
}

static const array_spec arrays[] = {
    {"offsets", INPUT, PITH_I64, .shape = {"num_keys + 1"}, .generate = generate_offsets,
     .valid = {WHOLE, 0, 0x1p53}},
    {"keys", INPUT, PITH_U8, .shape = {"offsets[num_keys]"}, .generate = generate_keys},
    {"hashes", OUTPUT, PITH_U64, .shape = {"num_keys", "2"}},
    {0},
};

static outcome validate(const problem *p)
{
    return ragged_require(p, whole(p, "num_keys"), 0, INT32_MAX);
}

static cost cost_of(const problem *p)
{
    double bytes = (double)key_bytes(p);
    return (cost){.bytes = bytes + 24 * real(p, "num_keys"), .operations = bytes + 30 * real(p, "num_keys")};
}

static pith_status run_plain(trial *t, pith_index count, uint32_t seed, pith_view *hashes)
{
    return murmurhash3_keys(t->queue, pith_dynamic(pith_range(0, count), PITH_AUTO), seed,
                            view_of(t, "offsets"), view_of(t, "keys"), hashes);
}

static pith_status run_warps(trial *t, pith_index count, uint32_t seed, pith_view *hashes)
{
    const pith_index lanes = t->device->max_vector_length;
    const pith_policy league = pith_vectorized(pith_league(teams_by_length(count, lanes), 1), PITH_AUTO);
    return murmurhash3_warps(t->queue, pith_resident(league, 512), seed, count, view_of(t, "offsets"),
                             view_of(t, "keys"), key_bytes(t->problem) / 16,
                             packed_view_of(t, "keys", PITH_TYPE(quad)), hashes, lanes * PITCH, lanes, 1);
}

static pith_status run(trial *t)
{
    const pith_index count = whole(t->problem, "num_keys");
    const uint32_t seed = (uint32_t)whole(t->problem, "first_seed");
    pith_view *hashes = packed_view_of(t, "hashes", PITH_TYPE(word_pair));
    return suits(t, WARP_KERNELS) ? run_warps(t, count, seed, hashes) : run_plain(t, count, seed, hashes);
}

const workload murmurhash3_workload = {
    .name = "murmurhash3",
    .summary = "128-bit hashes of byte strings of uneven length",
    .pattern = "uneven serial chains",
    .bound = MEMORY_BOUND,
    .parameters = parameters,
    .formulas = formulas,
    .arrays = arrays,
    .validate = validate,
    .cost = cost_of,
    .run = run,
    .check = murmurhash3_check,
};
