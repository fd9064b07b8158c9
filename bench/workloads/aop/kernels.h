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
static inline double gain(contract c, double price)
{
    return c.sign * (price - c.strike);
}

/* ---- Paths ---- */

/* A member walks several paths, PATH_STRIDE apart: a whole tile on a CPU, and on a GPU enough to keep loads
 * in flight. */
enum { PATH_TILE = 512, HELD_PATHS = PITH_ON_CPU ? PATH_TILE : 4, PATH_STRIDE = PATH_TILE / HELD_PATHS };

/* A CPU fetches, computes and stores this many at a time, so that the three overlap. */
enum { PIECE = PITH_ON_CPU ? 64 : HELD_PATHS };

/* Takes PIECE paths, of which `left` places exist, to the date of `normals` and `prices`. */
static inline void step_paths(pith_team team, contract c, pith_index left, const double *normals,
                              double *prices, double price[PIECE])
{
    if (PITH_ON_CPU) {
        const pith_index count = pith_min(left, PIECE);
        pith_prefetch(normals + c.paths, PIECE);
        for (pith_index k = 0; k < count; k++)
            price[k] *= exp(c.drift + c.diffusion * normals[k]);
        pith_vector_stream(team, prices, price, count);
        return;
    }
    double shock[PIECE];
    PITH_UNROLL
    for (pith_index k = 0; k < PIECE; k++)
        shock[k] = k * PATH_STRIDE < left ? normals[k * PATH_STRIDE] : 0;
    PITH_UNROLL
    for (pith_index k = 0; k < PIECE; k++) {
        price[k] *= exp(c.drift + c.diffusion * shock[k]);
        if (k * PATH_STRIDE < left)
            prices[k * PATH_STRIDE] = price[k];
    }
}

PITH_TEAM(aop_walk, team, (VALUE, contract, c), (IN, double, normals), (OUT, double, prices))
{
    PITH_TEAM_FOR(team, offset, PATH_STRIDE) {
        const pith_index first = pith_league_rank(team) * PATH_TILE + offset;
        const pith_index left = c.paths - first;
        double price[HELD_PATHS];
        PITH_UNROLL
        for (pith_index k = 0; k < HELD_PATHS; k++)
            price[k] = c.spot;
        for (pith_index at = first; at < first + c.dates * c.paths; at += c.paths)
            for (int k = 0; k < HELD_PATHS && (k == 0 || k < left); k += PIECE)
                step_paths(team, c, left - k, normals + at + k, prices + at + k, price + k);
    }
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

/* ---- Backward induction. All the lanes of a team share its paths; then a member adds up each sum. ---- */

/* A lane takes HELD paths at a time, and a GPU reads them all before it writes any. A CPU keeps their sums
 * apart. */
enum { HELD = PITH_ON_CPU ? 32 : 4, PARTS = PITH_ON_CPU ? HELD : 1 };

typedef struct path {
    double price, earlier, cash; /* `earlier` is the price on the date before */
} path;

/* Gives every lane the total of each of SUMS rows of `length`. */
static inline void gather_totals(pith_team team, const double *rows, pith_index length, double *shared,
                                 double totals[SUMS])
{
    PITH_TEAM_FOR(team, row, SUMS) {
        double total = 0;
        PITH_VECTOR_SUM(team, double, total, k, length)
            total += rows[row * length + k];
        PITH_VECTOR_SINGLE(team)
            shared[row] = total;
    }
    pith_team_barrier(team);
    PITH_UNROLL
    for (int row = 0; row < SUMS; row++)
        totals[row] = shared[row];
}

static inline int thread_count(pith_team team)
{
    return pith_team_size(team) * pith_vector_length(team);
}

static inline int thread_rank(pith_team team)
{
    return pith_team_rank(team) * pith_vector_length(team) + pith_vector_rank(team);
}

/* Stores the team's total of each sum in its own column of `rows`. */
static inline void store_totals(pith_team team, double sums[SUMS][PARTS], double *parts, double *rows)
{
    PITH_UNROLL
    for (int row = 0; row < SUMS; row++) {
        double total = sums[row][0];
        for (int k = 1; k < PARTS; k++)
            total += sums[row][k];
        parts[row * thread_count(team) + thread_rank(team)] = total;
    }
    pith_team_barrier(team);
    PITH_TEAM_FOR(team, row, SUMS) {
        double total = 0;
        PITH_VECTOR_SUM(team, double, total, k, thread_count(team))
            total += parts[row * thread_count(team) + k];
        PITH_VECTOR_SINGLE(team)
            rows[row * pith_league_size(team) + pith_league_rank(team)] = total;
    }
}

/* Fits a date from the sums that the date after it left, exercises, and leaves the sums for the date before
 * it. The first date counts every path, and so leaves the sum of all cashflows. Each team takes `length`
 * paths. `shared` holds SUMS, and `parts` that many for each lane. */
PITH_TEAM(aop_exercise, team, (VALUE, contract, c), (VALUE, pith_index, date), (VALUE, int, length),
          (IN, double, prices), (IN, double, sums_in), (OUT, double, sums_out), (OUT, double, moments),
          (OUT, double, betas), (INOUT, double, cashflow), (SCRATCH, double, shared),
          (SCRATCH, double, parts))
{
    const pith_index begin = pith_league_rank(team) * length;
    const int count = (int)pith_min(c.paths - begin, length);
    const int threads = thread_count(team);
    const double *now = prices + date * c.paths + begin;
    const double *before = date > 0 ? now - c.paths : now;
    double *cash = cashflow + begin;

    const bool expires = date == c.dates - 1;
    double beta[TERMS] = {0};
    double least_gain = 0;
    double totals[SUMS];
    gather_totals(team, sums_in, expires ? 0 : pith_league_size(team), shared, totals);
    if (!expires) {
        const factors f = factor(totals);
        solve_fit(f, totals + MOMENTS, beta);
        least_gain = f.inverse[0] > 0 ? 1e-8 : INFINITY;
        if (pith_league_rank(team) == 0 && thread_rank(team) == 0) {
            PITH_UNROLL
            for (int k = 0; k < MOMENTS; k++)
                moments[date * MOMENTS + k] = totals[k];
            PITH_UNROLL
            for (int k = 0; k < TERMS; k++)
                betas[date * TERMS + k] = beta[k];
        }
    }

    const double least_to_count = date > 0 ? 0 : -INFINITY;
    double sums[SUMS][PARTS] = {{0}};
    for (int first = thread_rank(team); first < count; first += HELD * threads) {
        /* A GPU unrolls whole turns, and so must skip the paths past the end. */
        const int turn = PITH_ON_CPU ? pith_min((count - first + threads - 1) / threads, HELD) : HELD;
        pith_prefetch(before + first + (pith_index)8 * HELD, HELD);
        path held[HELD];
        PITH_UNROLL
        for (int k = 0; k < HELD && !PITH_ON_CPU; k++) {
            const int at = first + k * threads;
            held[k] = at < count ? (path){now[at], before[at], cash[at]} : (path){0, 0, 0};
        }
        PITH_UNROLL
        for (int k = 0; k < turn; k++) {
            const int at = first + k * threads;
            if (!PITH_ON_CPU && at >= count)
                continue;
            const path p = PITH_ON_CPU ? (path){now[at], before[at], cash[at]} : held[k];
            const double expected = c.discount * (beta[0] + p.price * (beta[1] + p.price * beta[2]));
            const double bar = expected > least_gain ? expected : least_gain;
            const double flow = gain(c, p.price) > bar ? gain(c, p.price) : expires ? 0 : c.discount * p.cash;
            cash[at] = flow;
            double power = gain(c, p.earlier) > least_to_count ? 1 : 0;
            PITH_UNROLL
            for (int m = 0; m < MOMENTS; m++) {
                sums[m][PITH_ON_CPU ? k : 0] += power;
                if (m < TERMS)
                    sums[MOMENTS + m][PITH_ON_CPU ? k : 0] += power * flow;
                power *= p.earlier;
            }
        }
    }
    store_totals(team, sums, parts, sums_out);
}

/* One team. */
PITH_TEAM(aop_price, team, (VALUE, contract, c), (VALUE, pith_index, runs), (IN, double, sums),
          (OUT, double, price), (SCRATCH, double, shared))
{
    double totals[SUMS];
    gather_totals(team, sums, runs, shared, totals);
    PITH_TEAM_SINGLE(team)
        *price = c.discount * totals[MOMENTS] / (double)c.paths;
}
