#include "kernels.h"
#include "workloads/catalog.h"

#include <inttypes.h>
#include <string.h>

static const parameter parameters[] = {
    {"rows", "lattice rows", {WHOLE, 2, 65536}, .presets = {38, 2048, 5120}},
    {"cols", "lattice columns", {WHOLE, 2, 65536}, .presets = {54, 2048, 5120}},
    {"sweeps", "sweeps per repetition", {WHOLE, 1, INT32_MAX}, .presets = {5, 8, 10}},
    {"alpha", "temperature over the critical one", {REAL, 0.05, 100}, .presets = {1, 1, 0.1}},
    {"rng_seed", "the key of philox", {WHOLE, 0, UINT32_MAX}, .presets = {1234, 1234, 1234}},
    {"variant", "source of random numbers", .choices = {"frozen", "philox"}},
    {0},
};

static const char *const colours[] = {"black", "white"};

static pith_index half_row(const problem *p)
{
    return whole(p, "cols") / 2;
}

static const formula formulas[] = {{"cols / 2", half_row, .determines = "cols"}, {0}};

static void generate_spins(portion part)
{
    pith_index row = half_row(part.problem);
    for (pith_index i = part.begin * row; i < part.end * row; i++)
        ((int8_t *)part.data)[i] = (int8_t)(2 * random_whole(part.random, i, 0, 1) - 1);
}

#define SITES .shape = {"rows", "cols / 2"}

static const array_spec arrays[] = {
    {"black", IN_OUT, PITH_I8, SITES, .generate = generate_spins, .valid = {WHOLE, -1, 1}},
    {"white", IN_OUT, PITH_I8, SITES, .generate = generate_spins, .valid = {WHOLE, -1, 1}},
    {"uniform", INPUT, PITH_F32, SITES, .variants = "frozen", .uniform = {REAL, 0, 1}, .valid = {REAL, 0, 1}},
    {0},
};

static bool within_limit(const problem *p)
{
    return whole(p, "rows") % 2 == 0 && whole(p, "cols") % 2 == 0;
}

static outcome validate(const problem *p)
{
    pith_index row = half_row(p);
    for (int colour = 0; colour < 2; colour++) {
        const int8_t *spins = input(p, colours[colour]);
        const int8_t *zero = memchr(spins, 0, (size_t)(whole(p, "rows") * row));
        if (zero)
            return REFUSAL("%s[%" PRId64 ", %" PRId64 "] is 0, but must be -1 or 1", colours[colour],
                           (zero - spins) / row, (zero - spins) % row);
    }
    return DONE;
}

static cost cost_of(const problem *p)
{
    double updates = real(p, "rows") * real(p, "cols") * real(p, "sweeps");
    bool frozen = is_variant(p, "frozen");
    return (cost){.bytes = (frozen ? 7 : 3) * updates, .operations = (frozen ? 8 : 33) * updates};
}

static pith_status launch(trial *t, update u)
{
    bool frozen = is_variant(t->problem, "frozen");
    if (u.columns % 4 == 0) {
        const int words = u.columns / 4;
        pith_policy all = pith_range_2d(0, u.rows, 0, words);
        pith_view *other = packed_view_of(t, colours[!u.colour], PITH_U32);
        pith_view *own = packed_view_of(t, colours[u.colour], PITH_U32);
        if (frozen)
            return ising_frozen_words(t->queue, all, u, words, view_of(t, "uniform"), other, own);
        return ising_philox_words(t->queue, all, u, words, other, own);
    }
    pith_view *other = view_of(t, colours[!u.colour]);
    pith_view *own = view_of(t, colours[u.colour]);
    if (frozen)
        return ising_frozen_sites(t->queue, pith_range_2d(0, u.rows, 0, u.columns), u, view_of(t, "uniform"),
                                  other, own);
    return ising_philox_sites(t->queue, pith_range(0, divide_up((pith_index)u.rows * u.columns, 4)), u, other,
                              own);
}

/* A word stands for its top 24 bits times 2^-24. A probability here is below 0.99. */
static uint32_t least_word(float probability)
{
    return (uint32_t)ceilf(probability * 0x1p24F) << 8;
}

static pith_status run(trial *t)
{
    const problem *p = t->problem;
    double temperature = real(p, "alpha") * 2.26918531421;
    update u = {.rows = (int)whole(p, "rows"),
                .columns = (int)half_row(p),
                .key = (uint32_t)whole(p, "rng_seed"),
                .p2 = (float)exp(-4 / temperature),
                .p4 = (float)exp(-8 / temperature)};
    u.word2 = least_word(u.p2);
    u.word4 = least_word(u.p4);
    for (; u.sweep < whole(p, "sweeps"); u.sweep++)
        for (u.colour = 0; u.colour < 2; u.colour++)
            PITH_TRY(launch(t, u));
    return PITH_OK;
}

static void paint(const problem *p, pith_index row, rgb *pixels)
{
    const pith_index stored = half_row(p);
    for (int colour = 0; colour < 2; colour++) {
        const int8_t *spins = output_elements(p, colours[colour]);
        for (pith_index j = 0; j < stored; j++)
            if (spins[row * stored + j] > 0)
                pixels[2 * j + (row + colour) % 2] = (rgb){255, 255, 255};
    }
}

const workload ising_workload = {
    .name = "ising",
    .summary = "Metropolis sweeps of the two-dimensional Ising model",
    .pattern = "checkerboard stencil, four spins to a word",
    .bound = MEMORY_BOUND,
    .parameters = parameters,
    .formulas = formulas,
    .arrays = arrays,
    .limit = "even rows and cols",
    .within_limit = within_limit,
    .validate = validate,
    .cost = cost_of,
    .run = run,
    .check = ising_check,
    .picture = {"cols", "rows", 1, paint},
};
