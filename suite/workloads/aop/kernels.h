/* Every sum over the paths is made in two steps: each team stores the sum of its own run of paths, and the
 * next kernel adds those up. So a date takes one launch, and nothing returns to the host. */
#include "../tuning.h"

PITH_ALLOW_CONTRACTION;

typedef struct contract {
    pith_index paths, dates;
    double spot, strike;
    double sign;                       /* 1 for a call and -1 for a put */
    double drift, diffusion, discount; /* of one time step */
} contract;

/* The payoff, where it is positive. */
PITH_FUNCTION double gain(contract c, double price)
{
    return c.sign * (price - c.strike);
}

/* ---- Paths ---- */

/* A member walks several paths, PATH_STRIDE apart: a whole tile on a CPU, and on a GPU enough to keep loads
 * in flight. */
enum { PATH_TILE = 512, HELD_PATHS = PITH_ON_CPU ? PATH_TILE : 4, PATH_STRIDE = PATH_TILE / HELD_PATHS };

PITH_TEAM(aop_walk, team, (VALUE, contract, c), (IN, double, normals), (OUT, double, prices))
{
    PITH_TEAM_FOR(team, offset, PATH_STRIDE) {
        const pith_index first = pith_league_rank(team) * PATH_TILE + offset;
        const pith_index left = c.paths - first;
        double price[HELD_PATHS];
        PITH_UNROLL
        for (pith_index k = 0; k < HELD_PATHS; k++)
            price[k] = c.spot;
        for (pith_index at = first; at < first + c.dates * c.paths; at += c.paths) {
            double shock[HELD_PATHS];
            PITH_UNROLL
            for (pith_index k = 0; k < HELD_PATHS; k++)
                shock[k] = k * PATH_STRIDE < left ? normals[at + k * PATH_STRIDE] : 0;
            PITH_UNROLL
            for (pith_index k = 0; k < HELD_PATHS; k++) {
                price[k] *= exp(c.drift + c.diffusion * shock[k]);
                if (k * PATH_STRIDE < left)
                    prices[at + k * PATH_STRIDE] = price[k];
            }
        }
    }
}

/* ---- Sums over runs of paths ---- */

enum { MOMENTS = 5, TERMS = 3 };

typedef struct run_of_paths {
    pith_index begin, end, strips;
} run_of_paths;

/* Run `rank` of `count`. Runs begin on a cache line, so the last may be empty. */
PITH_FUNCTION run_of_paths share_paths(pith_index paths, pith_index rank, pith_index count)
{
    const pith_index length = (paths + 32 * count - 1) / (32 * count) * 32;
    const pith_index begin = pith_min(rank * length, paths);
    const pith_index end = pith_min(begin + length, paths);
    return (run_of_paths){begin, end, (end - begin + STRIP - 1) / STRIP};
}

/* Adds `weight` times the powers of `price` to place k of `count` rows of partial sums. */
PITH_FUNCTION void add_powers(double sums[][STRIP], int count, int k, double weight, double price)
{
    PITH_UNROLL
    for (int power = 0; power < count; power++) {
        sums[power][k] += weight;
        weight *= price;
    }
}

/* Stores the team's total of each row of partial sums. */
PITH_FUNCTION void store_totals(pith_team team, double sums[][STRIP], int count, PITH_GLOBAL double *totals)
{
    PITH_UNROLL
    for (int power = 0; power < count; power++) {
        double total = 0;
        for (int k = 0; k < STRIP; k++)
            total += sums[power][k];
        PITH_TEAM_JOIN(team, SUM, double, total);
        PITH_TEAM_SINGLE(team)
            totals[power] = total;
    }
}

/* ---- Moments, and the regression that they determine ---- */

/* `runs` teams for each date. */
PITH_TEAM(aop_sum_powers, team, (VALUE, contract, c), (VALUE, pith_index, runs), (IN, double, prices),
          (OUT, double, power_sums))
{
    const pith_index row = pith_league_rank(team) / runs * c.paths;
    const run_of_paths own = share_paths(c.paths, pith_league_rank(team) % runs, runs);
    double sums[MOMENTS][STRIP] = {{0}};
    PITH_TEAM_FOR(team, strip, own.strips) {
        const pith_index first = own.begin + strip * STRIP;
        const int length = strip_length(first, own.end);
        for (int k = 0; k < length; k++) {
            const double price = prices[row + first + k];
            add_powers(sums, MOMENTS, k, gain(c, price) > 0 ? 1 : 0, price);
        }
    }
    store_totals(team, sums, MOMENTS, &power_sums[pith_league_rank(team) * MOMENTS]);
}

/* The normal equations' matrix as L D L^T, with the reciprocals of D. A reciprocal of 0 drops its term. */
typedef struct factors {
    double l10, l20, l21;
    double inverse[TERMS];
} factors;

PITH_FOR(aop_factor, date, (VALUE, pith_index, runs), (IN, double, power_sums), (OUT, double, moments),
         (OUT, factors, factored))
{
    double m[MOMENTS] = {0};
    for (pith_index run = date * runs; run < (date + 1) * runs; run++) {
        PITH_UNROLL
        for (int k = 0; k < MOMENTS; k++)
            m[k] += power_sums[run * MOMENTS + k];
    }
    PITH_UNROLL
    for (int k = 0; k < MOMENTS; k++)
        moments[date * MOMENTS + k] = m[k];

    factors f;
    f.inverse[0] = m[0] >= 4 ? 1 / m[0] : 0;
    f.l10 = m[1] * f.inverse[0];
    f.l20 = m[2] * f.inverse[0];
    const double second = m[2] - f.l10 * m[1];
    const double coupling = m[3] - f.l10 * m[2];
    f.inverse[1] = f.inverse[0] > 0 && second > 0 ? 1 / second : 0;
    f.l21 = coupling * f.inverse[1];
    const double third = m[4] - f.l20 * m[2] - f.l21 * coupling;
    f.inverse[2] = f.inverse[1] > 0 && third > 0 ? 1 / third : 0;
    factored[date] = f;
}

PITH_FUNCTION void solve_fit(factors f, const double right[TERMS], double beta[TERMS])
{
    const double y1 = right[1] - f.l10 * right[0];
    const double y2 = right[2] - f.l20 * right[0] - f.l21 * y1;
    beta[2] = y2 * f.inverse[2];
    beta[1] = y1 * f.inverse[1] - f.l21 * beta[2];
    beta[0] = right[0] * f.inverse[0] - f.l10 * beta[1] - f.l20 * beta[2];
}

/* ---- Backward induction ---- */

/* Every team gets the same totals of what `runs` teams stored. */
PITH_FUNCTION void gather_totals(pith_team team, PITH_GLOBAL const double *stored, pith_index runs, int count,
                                 double totals[TERMS])
{
    PITH_TEAM_FOR(team, run, runs) {
        PITH_UNROLL
        for (int k = 0; k < count; k++)
            totals[k] += stored[run * TERMS + k];
    }
    PITH_UNROLL
    for (int k = 0; k < count; k++)
        PITH_TEAM_JOIN(team, SUM, double, totals[k]);
}

/* Fits a date from the sums that the date after it left, exercises, and leaves the sums for the date before
 * it. The first date leaves the sum of all cashflows. */
PITH_TEAM(aop_exercise, team, (VALUE, contract, c), (VALUE, pith_index, date), (IN, double, prices),
          (IN, factors, factored), (IN, double, sums_in), (OUT, double, sums_out), (OUT, double, betas),
          (INOUT, double, cashflow))
{
    const bool expires = date == c.dates - 1;
    double right[TERMS] = {0};
    double beta[TERMS] = {0};
    double least_gain = 0;
    gather_totals(team, sums_in, expires ? 0 : pith_league_size(team), TERMS, right);
    if (!expires) {
        solve_fit(factored[date], right, beta);
        least_gain = factored[date].inverse[0] > 0 ? 1e-8 : INFINITY;
        if (pith_league_rank(team) == 0 && pith_team_rank(team) == 0) {
            PITH_UNROLL
            for (int k = 0; k < TERMS; k++)
                betas[date * TERMS + k] = beta[k];
        }
    }

    const run_of_paths own = share_paths(c.paths, pith_league_rank(team), pith_league_size(team));
    const pith_index row = date * c.paths;
    const pith_index earlier_row = pith_max(date - 1, 0) * c.paths;
    const double least_to_count = date > 0 ? 0 : -INFINITY;
    double sums[TERMS][STRIP] = {{0}};
    PITH_TEAM_FOR(team, strip, own.strips) {
        const pith_index first = own.begin + strip * STRIP;
        const int length = strip_length(first, own.end);
        for (int k = 0; k < length; k++) {
            const double price = prices[row + first + k];
            const double earlier = prices[earlier_row + first + k];
            const double held = c.discount * cashflow[first + k];
            const double expected = c.discount * (beta[0] + price * (beta[1] + price * beta[2]));
            const double bar = expected > least_gain ? expected : least_gain;
            const double cash = gain(c, price) > bar ? gain(c, price) : expires ? 0 : held;
            cashflow[first + k] = cash;
            add_powers(sums, TERMS, k, gain(c, earlier) > least_to_count ? cash : 0, earlier);
        }
    }
    store_totals(team, sums, TERMS, &sums_out[pith_league_rank(team) * TERMS]);
}

/* One team. */
PITH_TEAM(aop_price, team, (VALUE, contract, c), (VALUE, pith_index, runs), (IN, double, sums),
          (OUT, double, price))
{
    double totals[TERMS] = {0};
    gather_totals(team, sums, runs, 1, totals);
    PITH_TEAM_SINGLE(team)
        *price = c.discount * totals[0] / (double)c.paths;
}
