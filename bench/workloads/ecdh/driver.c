#include "kernels.h"
#include "workloads/catalog.h"

enum { MAX_MODULUS = 32749, MAX_SLOW_KEY = 65535 };

static const parameter parameters[] = {
    {"keys", "number of keys", {WHOLE, 1, INT32_MAX}, .presets = {10007, 500000, 50000000}},
    {"variant", "double and add, or repeated addition", .choices = {"fast", "slow"}},
    {"modulus", "the prime p", {WHOLE, 5, MAX_MODULUS}, .presets = {17, 17, 17}},
    {"a", "the curve's coefficient of x", {WHOLE, 0, MAX_MODULUS - 1}, .presets = {2, 2, 2}},
    {"gx", "x of the base point", {WHOLE, 0, MAX_MODULUS - 1}, .presets = {5, 5, 5}},
    {"gy", "y of the base point", {WHOLE, 0, MAX_MODULUS - 1}, .presets = {1, 1, 1}},
    {"key_min", "the smallest generated key", {WHOLE, 0, INT32_MAX}, .presets = {0, 2, 2}},
    {"key_max", "the largest generated key", {WHOLE, 0, INT32_MAX}, .presets = {40, 18, 18}},
    {0},
};

static void generate_secret(portion part)
{
    const pith_index least = whole(part.problem, "key_min");
    const pith_index most = whole(part.problem, "key_max");
    int32_t *secret = part.data;
    for (pith_index i = part.begin; i < part.end; i++)
        secret[i] = (int32_t)random_whole(part.random, i, least, most);
}

static const array_spec arrays[] = {
    {"secret", INPUT, PITH_I32, .shape = {"keys"}, .variants = "fast", .generate = generate_secret,
     .valid = {WHOLE, 0, INT32_MAX}},
    {"secret", INPUT, PITH_I32, .shape = {"keys"}, .variants = "slow", .generate = generate_secret,
     .valid = {WHOLE, 0, MAX_SLOW_KEY}},
    {"public_x", OUTPUT, PITH_I32, .shape = {"keys"}},
    {"public_y", OUTPUT, PITH_I32, .shape = {"keys"}},
    {0},
};

static curve curve_of(const problem *p)
{
    return (curve){(int32_t)whole(p, "modulus"), (int32_t)whole(p, "a"), (int32_t)whole(p, "gx"),
                   (int32_t)whole(p, "gy"), UINT32_MAX / (uint32_t)whole(p, "modulus")};
}

static bool is_elliptic(curve c)
{
    for (int32_t factor = 2; factor * factor <= c.p; factor++)
        if (c.p % factor == 0)
            return false;
    const int64_t a = c.a;
    const int64_t b = ((int64_t)c.gy * c.gy - ((int64_t)c.gx * c.gx + a) * c.gx) % c.p;
    return c.a < c.p && c.gx < c.p && c.gy < c.p && (4 * a * a * a + 27 * b * b) % c.p != 0;
}

static bool within_limit(const problem *p)
{
    return is_elliptic(curve_of(p)) && whole(p, "key_min") <= whole(p, "key_max") &&
           (is_variant(p, "fast") || whole(p, "key_max") <= MAX_SLOW_KEY);
}

static cost cost_of(const problem *p)
{
    const pith_index n = whole(p, "keys");
    const bool fast = is_variant(p, "fast");
    const int32_t *secret = input(p, "secret");
    int64_t group_operations = 0;
    for (pith_index i = 0; i < n; i++) {
        const uint32_t key = (uint32_t)pith_max(secret[i], 1);
        group_operations += fast ? 30 - pith_clz32(key) + pith_popcount32(key) : (int64_t)key - 1;
    }
    return (cost){.bytes = 12 * (double)n, .operations = 40 * (double)group_operations};
}

static pith_status run(trial *t)
{
    const problem *p = t->problem;
    return ecdh_public_keys(t->queue, pith_range(0, whole(p, "keys")), is_variant(p, "fast"), curve_of(p),
                            view_of(t, "secret"), view_of(t, "public_x"), view_of(t, "public_y"));
}

const workload ecdh_workload = {
    .name = "ecdh",
    .summary = "public keys on an elliptic curve over a small prime field",
    .pattern = "range of integer loops of uneven length",
    .bound = COMPUTE_BOUND,
    .parameters = parameters,
    .arrays = arrays,
    .limit = "a prime modulus; a, gx and gy below it, for a curve that is not singular; key_min <= key_max; "
             "and key_max <= 65535 if slow",
    .within_limit = within_limit,
    .cost = cost_of,
    .run = run,
    .check = ecdh_check,
};
