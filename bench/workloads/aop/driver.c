#include "kernels.h"
#include "workloads/catalog.h"

#include <inttypes.h>

static const parameter parameters[] = {
    {"paths", "number of paths", {WHOLE, 1, 0x1p26}, .presets = {1001, 32768, 1048576}},
    {"timesteps", "number of exercise dates", {WHOLE, 2, 1000}, .presets = {13, 100, 100}},
    {"variant", "kind of option", .choices = {"put", "call"}},
    {"spot", "price of the asset today", {REAL, 0.01, 1000}, .presets = {3.6, 3.6, 3.6}},
    {"strike", "exercise price", {REAL, 0.01, 1000}, .presets = {4, 4, 4}},
    {"maturity", "years to expiry", {REAL, 0.1, 5}, .presets = {1, 1, 1}},
    {"rate", "risk-free rate", {REAL, 0, 0.2}, .presets = {0.06, 0.06, 0.06}},
    {"sigma", "volatility", {REAL, 0.05, 0.6}, .presets = {0.2, 0.2, 0.2}},
    {0},
};

static pith_index early_dates(const problem *p)
{
    return whole(p, "timesteps") - 1;
}

static const formula formulas[] = {{"timesteps - 1", early_dates, NULL}, {0}};

_Static_assert(SUMS == 8 && sizeof(exercise_rule) == 4 * sizeof(double), "the work arrays' shapes say so");

/* Box and Muller's method. Rounding to float hides the last bit of the C library's functions. */
static void generate_normals(portion part)
{
    pith_index paths = whole(part.problem, "paths");
    double *normals = part.data;
    for (pith_index i = part.begin * paths; i < part.end * paths; i++)
        normals[i] = (float)(sqrt(-2 * log(1 - random_real(part.random, 2 * i, 0, 1))) *
                             cos(random_real(part.random, 2 * i + 1, 0, 2 * M_PI)));
}

static const array_spec arrays[] = {
    {"normals", INPUT, PITH_F64, .shape = {"timesteps", "paths"}, .generate = generate_normals},
    {"moments", OUTPUT, PITH_F64, .shape = {"timesteps - 1", "5"}},
    {"beta", OUTPUT, PITH_F64, .shape = {"timesteps - 1", "3"}},
    {"cashflow", OUTPUT, PITH_F64, .shape = {"paths"}},
    {"price", OUTPUT, PITH_F64, .shape = {"1"}},
    {"prices", WORK, PITH_F64, .shape = {"paths"}},
    {"sums", WORK, PITH_F64, .shape = {"8"}},
    {"rule", WORK, PITH_F64, .shape = {"4"}},
    {0},
};

static contract contract_of(const problem *p)
{
    double step = real(p, "maturity") / real(p, "timesteps");
    double sigma = real(p, "sigma");
    return (contract){
        .paths = whole(p, "paths"),
        .dates = whole(p, "timesteps"),
        .spot = real(p, "spot"),
        .strike = real(p, "strike"),
        .sign = is_variant(p, "call") ? 1 : -1,
        .drift = (real(p, "rate") - sigma * sigma / 2) * step,
        .diffusion = sigma * sqrt(step),
        .discount = exp(-real(p, "rate") * step),
    };
}

/* The fourth power of every price has to be a normal number. */
static outcome validate(const problem *p)
{
    const contract c = contract_of(p);
    const double *normals = input(p, "normals");
    for (pith_index i = 0; i < c.paths; i++) {
        double growth = 0;
        for (pith_index j = 0; j < c.dates; j++) {
            growth += c.drift + c.diffusion * normals[j * c.paths + i];
            if (fabs(growth) > 100)
                return REFUSAL("normals[%" PRId64 ", %" PRId64 "] takes its path to exp(%.4g) times the spot "
                               "price, but the exponent must be from -100 to 100",
                               j, i, growth);
        }
    }
    return DONE;
}

static cost cost_of(const problem *p)
{
    double points = real(p, "paths") * real(p, "timesteps");
    return (cost){.bytes = 24 * points, .operations = 26 * points};
}

static pith_status run(trial *t)
{
    const contract c = contract_of(t->problem);
    const pith_policy paths = pith_range(0, c.paths);
    pith_view *normals = view_of(t, "normals");
    pith_view *prices = view_of(t, "prices");
    pith_view *cashflow = view_of(t, "cashflow");
    pith_view *sums = view_of(t, "sums");
    pith_view *rule = packed_view_of(t, "rule", PITH_TYPE(exercise_rule));

    PITH_TRY(aop_walk(t->queue, paths, c, normals, prices, cashflow));
    PITH_TRY(pith_fill(t->queue, view_of(t, "rule"), PITH_F64, &(double){0}));
    for (pith_index date = c.dates - 1; date >= 0; date--) {
        PITH_TRY(aop_exercise_into(t->queue, paths, sums, c, date, rule, normals, prices, cashflow));
        if (date > 0)
            PITH_TRY(aop_fit(t->queue, pith_range(date - 1, date), sums, rule, view_of(t, "moments"),
                             view_of(t, "beta")));
    }
    return aop_price(t->queue, pith_range(0, 1), c, sums, view_of(t, "price"));
}

const workload aop_workload = {
    .name = "aop",
    .summary = "the price of an American option by least-squares Monte Carlo",
    .pattern = "a chain of sums and small solves, one of each per date",
    .bound = MEMORY_BOUND,
    .parameters = parameters,
    .arrays = arrays,
    .formulas = formulas,
    .validate = validate,
    .cost = cost_of,
    .run = run,
    .check = aop_check,
};
