/* One exercise decision that fell the other way would change every earlier fit. So the reference tests each
 * date's beta against its own fit, and then exercises by the tested one. */
#include "workloads/catalog.h"

#include <stdlib.h>

enum { FEW_PATHS = 4096 }; /* not worth sharing among threads */

/* The paths at one date. */
typedef struct market {
    const problem *problem;
    findings *found;
    pith_index n;
    bool call;
    double spot, strike, drift, diffusion, discount;
    const double *normals;
    double *growth; /* the logarithm of price / spot */
    double *price, *cash;
} market;

/* The least-squares parabola as a polynomial in price - mean, and how far another may stray from it. */
typedef struct fit {
    double mean, coefficient[3], tolerance;
} fit;

static double payoff(const market *m, pith_index i)
{
    const double gain = m->call ? m->price[i] - m->strike : m->strike - m->price[i];
    return gain > 0 ? gain : 0;
}

static double log_return(const market *m, pith_index date, pith_index i)
{
    return m->drift + m->diffusion * m->normals[date * m->n + i];
}

static double parabola(const double coefficient[3], double x)
{
    return coefficient[0] + coefficient[1] * x + coefficient[2] * x * x;
}

static void go_to_expiry(const market *m, pith_index dates)
{
#pragma omp parallel if (m->n > FEW_PATHS)
    {
        for (pith_index date = 0; date < dates; date++) {
#pragma omp for schedule(static) nowait
            for (pith_index i = 0; i < m->n; i++)
                m->growth[i] += log_return(m, date, i);
        }
#pragma omp for schedule(static)
        for (pith_index i = 0; i < m->n; i++) {
            m->price[i] = m->spot * exp(m->growth[i]);
            m->cash[i] = payoff(m, i);
        }
    }
}

/* Steps back to `date` from the one after it, and adds up its moments. */
static void go_back_to(const market *m, pith_index date, double moments[5])
{
#pragma omp parallel for reduction(+ : moments[:5]) if (m->n > FEW_PATHS)
    for (pith_index i = 0; i < m->n; i++) {
        m->growth[i] -= log_return(m, date + 1, i);
        m->price[i] = m->spot * exp(m->growth[i]);
        double power = payoff(m, i) > 0;
        for (int k = 0; k < 5; k++) {
            moments[k] += power;
            power *= m->price[i];
        }
    }
}

/* Projects the cashflows on 1, x and the part of x^2 that is orthogonal to both. */
static fit fit_cashflows(const market *m, const double moments[5])
{
    const double count = moments[0];
    const double mean = moments[1] / count;
    double x1 = 0, x2 = 0, x3 = 0, x4 = 0, y = 0, xy = 0, x2y = 0;
    double largest = m->strike;
#pragma omp parallel for reduction(+ : x1, x2, x3, x4, y, xy, x2y) reduction(max : largest) if (m->n > FEW_PATHS)
    for (pith_index i = 0; i < m->n; i++) {
        const bool in_the_money = payoff(m, i) > 0;
        const double x = (m->price[i] - mean) * in_the_money;
        const double cash = m->cash[i] * in_the_money;
        x1 += x;
        x2 += x * x;
        x3 += x * x * x;
        x4 += x * x * x * x;
        y += cash;
        xy += x * cash;
        x2y += x * x * cash;
        largest = cash > largest ? cash : largest;
    }
    /* x1 is only what the rounding of the mean left. */
    const double variance = x2 - x1 * x1 / count;
    const double skew = x3 - x1 * x2 / count;
    const double covariance = xy - x1 * y / count;
    const double residual = x4 - x2 * x2 / count - skew * skew / variance;
    const double kappa = moments[4] / residual;
    if (!(residual > 0 && kappa <= 1e11))
        return (fit){.tolerance = INFINITY};
    const double c2 = (x2y - x2 * y / count - skew * covariance / variance) / residual;
    const double c1 = (covariance - c2 * skew) / variance;
    return (fit){mean, {(y - c1 * x1 - c2 * x2) / count, c1, c2}, largest * (1e-9 + 1e-12 * kappa)};
}

/* Exercises by `beta`, and returns whether it stayed near the fit at every path in the money. */
static bool exercise(const market *m, const double beta[3], const fit *own)
{
    pith_index strays = 0;
#pragma omp parallel for reduction(+ : strays) if (m->n > FEW_PATHS)
    for (pith_index i = 0; i < m->n; i++) {
        const double h = payoff(m, i);
        const double q = parabola(beta, m->price[i]);
        strays +=
            (h > 0) & !(fabs(q - parabola(own->coefficient, m->price[i] - own->mean)) <= own->tolerance);
        m->cash[i] = h > 1e-8 && h > m->discount * q ? h : m->discount * m->cash[i];
    }
    return strays == 0;
}

/* The term of `beta` that differs most from the fit's, at the mean price. */
static int worst_term(const double beta[3], const fit *own)
{
    const double *c = own->coefficient;
    const double x = own->mean;
    const double errors[3] = {fabs(beta[0] - parabola(c, -x)), fabs(beta[1] - (c[1] - 2 * c[2] * x)) * x,
                              fabs(beta[2] - c[2]) * x * x};
    const int worse = errors[1] > errors[0];
    return errors[2] > errors[worse] ? 2 : worse;
}

/* Returns whether the dates before this one can be checked. */
static bool check_date(const market *m, pith_index date)
{
    const array *betas = output(m->problem, "beta");
    const double *beta = (const double *)output_elements(m->problem, "beta") + 3 * date;
    double moments[5] = {0};
    go_back_to(m, date, moments);
    for (int k = 0; k < 5; k++)
        expect_near(m->found, output(m->problem, "moments"), 5 * date + k, moments[k], 1e-10 * moments[k]);

    const bool skipped = moments[0] < 4;
    for (int k = 0; k < 3; k++)
        if (!expect_that(m->found, betas, 3 * date + k, skipped ? beta[k] == 0 : isfinite(beta[k]),
                         skipped ? "must be 0 on a skipped date" : "must be finite"))
            return false;
    if (skipped) {
#pragma omp parallel for if (m->n > FEW_PATHS)
        for (pith_index i = 0; i < m->n; i++)
            m->cash[i] *= m->discount;
        return true;
    }
    const fit own = fit_cashflows(m, moments);
    return expect_that(m->found, betas, 3 * date + worst_term(beta, &own), exercise(m, beta, &own),
                       "its row is not the least-squares fit");
}

/* One path in 100000 may be an exact tie that was decided the other way. */
static void check_results(const market *m)
{
    const array *cashflow = output(m->problem, "cashflow");
    const double *tested = output_elements(m->problem, "cashflow");
    pith_index ties_left = m->n / 100000;
    long double total = 0;
    for (pith_index i = 0; i < m->n; i++) {
        const double tolerance = 1e-10 * (m->strike + m->cash[i]);
        if (ties_left > 0 && isfinite(tested[i]) && fabs(tested[i] - m->cash[i]) > tolerance)
            ties_left--;
        else
            expect_near(m->found, cashflow, i, m->cash[i], tolerance);
        total += tested[i];
    }
    const double price = m->discount * (double)total / (double)m->n;
    expect_near(m->found, output(m->problem, "price"), 0, price, 1e-10 * m->strike);
}

void aop_check(const problem *p, findings *found)
{
    const pith_index n = whole(p, "paths");
    const pith_index dates = whole(p, "timesteps");
    const double step = real(p, "maturity") / (double)dates;
    double *memory = reference_memory(found, 3 * n, sizeof *memory);
    if (!memory)
        return;
    const market m = {
        .problem = p,
        .found = found,
        .n = n,
        .call = is_variant(p, "call"),
        .spot = real(p, "spot"),
        .strike = real(p, "strike"),
        .drift = (real(p, "rate") - pow(real(p, "sigma"), 2) / 2) * step,
        .diffusion = real(p, "sigma") * sqrt(step),
        .discount = exp(-real(p, "rate") * step),
        .normals = input(p, "normals"),
        .growth = memory,
        .price = memory + n,
        .cash = memory + 2 * n,
    };
    go_to_expiry(&m, dates);
    pith_index date = dates - 2;
    while (date >= 0 && check_date(&m, date))
        date--;
    if (date < 0)
        check_results(&m);
    free(memory);
}
