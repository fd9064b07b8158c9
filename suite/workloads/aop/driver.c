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

/* All dates' moments are summed at once, so a few long runs fill a device. */
static pith_index moment_runs(const problem *p)
{
    return pith_min(divide_up(whole(p, "paths"), 8192), 64);
}

/* Every team adds up what all the others stored, so there must not be too many. */
static pith_index exercise_runs(const problem *p)
{
    return pith_min(divide_up(whole(p, "paths"), 512), 512);
}

static const formula formulas[] = {
    {"timesteps - 1", early_dates, NULL},
    {"moment runs", moment_runs, NULL},
    {"exercise runs", exercise_runs, NULL},
    {0},
};

/* Box and Muller's method. */
static void generate_normals(portion part)
{
    pith_index paths = whole(part.problem, "paths");
    double *normals = part.data;
    for (pith_index i = part.begin * paths; i < part.end * paths; i++)
        normals[i] = sqrt(-2 * log(1 - random_real(part.random, 2 * i, 0, 1))) *
                     cos(random_real(part.random, 2 * i + 1, 0, 2 * M_PI));
}

static const array_spec arrays[] = {
    {"normals", INPUT, PITH_F64, .shape = {"timesteps", "paths"}, .generate = generate_normals},
    {"moments", OUTPUT, PITH_F64, .shape = {"timesteps - 1", "5"}},
    {"beta", OUTPUT, PITH_F64, .shape = {"timesteps - 1", "3"}},
    {"cashflow", OUTPUT, PITH_F64, .shape = {"paths"}},
    {"price", OUTPUT, PITH_F64, .shape = {"1"}},
    {"prices", WORK, PITH_F64, .shape = {"timesteps", "paths"}},
    {"power_sums", WORK, PITH_F64, .shape = {"timesteps - 1", "moment runs", "5"}},
    {"factors", WORK, PITH_F64, .shape = {"timesteps - 1", "6"}},
    {"even_sums", WORK, PITH_F64, .shape = {"exercise runs", "3"}},
    {"odd_sums", WORK, PITH_F64, .shape = {"exercise runs", "3"}},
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
    const pith_index long_runs = moment_runs(t->problem);
    const pith_index runs = exercise_runs(t->problem);
    pith_view *prices = view_of(t, "prices");
    pith_view *power_sums = view_of(t, "power_sums");
    pith_view *factored = packed_view_of(t, "factors", PITH_TYPE(factors));
    pith_view *sums[2] = {view_of(t, "even_sums"), view_of(t, "odd_sums")};

    pith_status status =
        aop_walk(t->queue, pith_league(divide_up(c.paths, PATH_TILE), 128), c, view_of(t, "normals"), prices);
    if (!status)
        status = aop_sum_powers(t->queue, pith_league((c.dates - 1) * long_runs, 256), c, long_runs, prices,
                                power_sums);
    if (!status)
        status = aop_factor(t->queue, pith_range(0, c.dates - 1), long_runs, power_sums,
                            view_of(t, "moments"), factored);
    for (pith_index date = c.dates - 1; !status && date >= 0; date--)
        status =
            aop_exercise(t->queue, pith_league(runs, 256), c, date, prices, factored, sums[(date + 1) % 2],
                         sums[date % 2], view_of(t, "beta"), view_of(t, "cashflow"));
    return status ? status : aop_price(t->queue, pith_league(1, 32), c, runs, sums[0], view_of(t, "price"));
}

const workload aop_workload = {
    .name = "aop",
    .summary = "the price of an American option by least-squares Monte Carlo",
    .pattern = "a chain of sums and small solves, one launch per date",
    .bound = MEMORY_BOUND,
    .parameters = parameters,
    .arrays = arrays,
    .formulas = formulas,
    .validate = validate,
    .cost = cost_of,
    .run = run,
    .check = aop_check,
};
