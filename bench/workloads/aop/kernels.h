/* Only one date's prices are kept: the paths are walked to expiry, and then back a date at a time. The sums
 * and the fits stay on the device. */
#include <pith/kernel.h>

PITH_FUSE_PRODUCTS;

typedef struct contract {
    pith_index paths, dates;
    double spot, strike;
    double sign;                       /* 1 for a call and -1 for a put */
    double drift, diffusion, discount; /* of one time step */
} contract;

/* The payoff, where it is positive. */
static inline double gain(contract c, double price)
{
    return c.sign * (price - c.strike);
}

PITH_FOR(aop_walk, path, (VALUE, contract, c), (IN, double, normals), (OUT, double, prices),
         (OUT, double, cashflow))
{
    double shocks = 0;
    for (pith_index date = 0; date < c.dates; date++)
        shocks += normals[date * c.paths + path];
    prices[path] = c.spot * exp((double)c.dates * c.drift + c.diffusion * shocks);
    cashflow[path] = 0;
}

/* ---- A date's regression ---- */

/* Its sums over the paths in the money: of the price's first MOMENTS powers, and of the cashflow times the
 * first TERMS. */
enum { MOMENTS = 5, TERMS = 3, SUMS = MOMENTS + TERMS };

/* The normal equations' matrix as L D L^T, with the reciprocals of D. A reciprocal of 0 drops its term. */
typedef struct factors {
    double l10, l20, l21;
    double inverse[TERMS];
} factors;

static inline factors factor(const double m[MOMENTS])
{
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
    return f;
}

static inline void solve_fit(factors f, const double right[TERMS], double beta[TERMS])
{
    const double y1 = right[1] - f.l10 * right[0];
    const double y2 = right[2] - f.l20 * right[0] - f.l21 * y1;
    beta[2] = y2 * f.inverse[2];
    beta[1] = y1 * f.inverse[1] - f.l21 * beta[2];
    beta[0] = right[0] * f.inverse[0] - f.l10 * beta[1] - f.l20 * beta[2];
}

/* A path is exercised if its gain is above `least_gain`, and above the discounted parabola of its price. At
 * expiry all of these are 0. */
typedef struct exercise_rule {
    double beta[TERMS], least_gain;
} exercise_rule;

/* Over one date. */
PITH_FOR(aop_fit, date, (IN, double, sums), (OUT, exercise_rule, rule), (OUT, double, moments),
         (OUT, double, betas))
{
    const factors f = factor(sums);
    exercise_rule fitted = {{0}, f.inverse[0] > 0 ? 1e-8 : INFINITY};
    solve_fit(f, sums + MOMENTS, fitted.beta);
    *rule = fitted;
    for (int k = 0; k < MOMENTS; k++)
        moments[date * MOMENTS + k] = sums[k];
    for (int k = 0; k < TERMS; k++)
        betas[date * TERMS + k] = fitted.beta[k];
}

/* ---- Backward induction ---- */

/* Exercises on a date, steps back to the one before it, and gives that one's sums. The first date counts
 * every path, and so gives the sum of all cashflows. */
PITH_REDUCE(aop_exercise, path, (SUM, double, sums, ELEMENTS(SUMS)), (VALUE, contract, c),
            (VALUE, pith_index, date), (IN, exercise_rule, rule), (IN, double, normals),
            (INOUT, double, prices), (INOUT, double, cashflow))
{
    const double price = prices[path];
    const double expected = c.discount * (rule->beta[0] + price * (rule->beta[1] + price * rule->beta[2]));
    const double bar = expected > rule->least_gain ? expected : rule->least_gain;
    const double held = c.discount * cashflow[path];
    const double flow = gain(c, price) > bar ? gain(c, price) : held;
    const double earlier = price * exp(-c.drift - c.diffusion * normals[date * c.paths + path]);
    cashflow[path] = flow;
    prices[path] = earlier;

    const double counts = gain(c, earlier) > (date > 0 ? 0 : -INFINITY) ? 1 : 0;
    const double x = counts * earlier;
    sums[0] += counts;
    sums[1] += x;
    sums[2] += x * x;
    sums[3] += x * x * x;
    sums[4] += x * x * x * x;
    sums[MOMENTS] += counts * flow;
    sums[MOMENTS + 1] += x * flow;
    sums[MOMENTS + 2] += x * x * flow;
}

PITH_FOR(aop_price, i, (VALUE, contract, c), (IN, double, sums), (OUT, double, price))
{
    price[i] = c.discount * sums[MOMENTS] / (double)c.paths;
}
