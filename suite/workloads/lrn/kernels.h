#include "../tuning.h"

PITH_ALLOW_CONTRACTION;

/* A team takes BREADTH neighbouring positions and walks along the channels. A member keeps the window of SPAN
 * of them in private rows: on a CPU all of them, for vector loops; on a GPU a few, WALKERS apart, in
 * registers. */
enum { MAX_WINDOW = 15, BREADTH = 512, GPU_SPAN = 4 };
enum { SPAN = PITH_ON_CPU ? BREADTH : GPU_SPAN, WALKERS = BREADTH / SPAN };

typedef struct lrn_settings {
    pith_index channels, positions;
    pith_index tiles, legs, leg_length; /* teams across the positions, and along the channels */
    float k, alpha_over_n, beta;
} lrn_settings;

/* One member's part of the tensor. */
typedef struct walk {
    pith_index origin;     /* of its first position, in channel 0 */
    pith_index begin, end; /* the channels that it writes */
    int count;             /* its positions that exist */
    int width;             /* how much of each row it computes, a constant on a GPU */
    int newest;            /* the row that holds the latest channel */
} walk;

PITH_FUNCTION walk start_walk(pith_team team, lrn_settings s, pith_index walker)
{
    const pith_index first = pith_league_rank(team) % s.tiles * BREADTH + walker;
    const pith_index leg = pith_league_rank(team) / s.tiles;
    walk w;
    w.origin = leg / s.legs * s.channels * s.positions + first;
    w.begin = leg % s.legs * s.leg_length;
    w.end = pith_min(w.begin + s.leg_length, s.channels);
    w.count = (int)pith_min((s.positions - first + WALKERS - 1) / WALKERS, SPAN);
    w.width = PITH_ON_CPU ? w.count : SPAN;
    w.newest = 0;
    return w;
}

/* ---- Rows of recent channels. A CPU turns them as a ring. Registers cannot be indexed, so a GPU moves
 * their contents instead. ---- */

PITH_FUNCTION int row_aged(walk w, int window, int age)
{
    return !PITH_ON_CPU ? age : w.newest + age < window ? w.newest + age : w.newest + age - window;
}

PITH_FUNCTION void age_rows(int window, float rows[][SPAN])
{
    PITH_UNROLL
    for (int age = PITH_ON_CPU ? 0 : window - 1; age > 0; age--)
        for (int k = 0; k < SPAN; k++)
            rows[age][k] = rows[age - 1][k];
}

PITH_FUNCTION walk turned(walk w, int window)
{
    w.newest = PITH_ON_CPU ? row_aged(w, window, window - 1) : 0;
    return w;
}

PITH_FUNCTION void clear_rows(walk w, int count, float rows[][SPAN])
{
    PITH_UNROLL
    for (int age = 0; age < count; age++)
        for (int k = 0; k < w.width; k++)
            rows[age][k] = 0;
}

/* The sum of a window's rows, or of their squares. Adding afresh loses nothing to cancellation. */
PITH_FUNCTION void sum_rows(walk w, int window, bool squared, float rows[][SPAN], float total[SPAN])
{
    for (int k = 0; k < w.width; k++)
        total[k] = squared ? rows[0][k] * rows[0][k] : rows[0][k];
    PITH_UNROLL
    for (int age = 1; age < window; age += 2) {
        for (int k = 0; k < w.width; k++) {
            const float a = rows[age][k];
            const float b = rows[age + 1][k];
            total[k] = squared ? total[k] + a * a + b * b : total[k] + a + b;
        }
    }
}

/* A channel that does not exist holds zeros. */
PITH_FUNCTION void load_row(walk w, lrn_settings s, PITH_GLOBAL const float *from, pith_index c,
                            float row[SPAN])
{
    const bool exists = c >= 0 && c < s.channels;
    pith_prefetch(from + w.origin + (c + 2) * s.positions, w.count);
    for (int k = 0; k < w.width; k++)
        row[k] = exists && (PITH_ON_CPU || k < w.count)
                     ? from[w.origin + c * s.positions + (pith_index)k * WALKERS]
                     : 0;
}

PITH_FUNCTION void store_row(pith_team team, walk w, lrn_settings s, PITH_GLOBAL float *to, pith_index c,
                             const float row[SPAN])
{
    if (PITH_ON_CPU)
        pith_vector_stream(team, to + w.origin + c * s.positions, row, w.count);
    for (int k = 0; k < SPAN && !PITH_ON_CPU; k++)
        if (k < w.count)
            to[w.origin + c * s.positions + (pith_index)k * WALKERS] = row[k];
}

/* omega^-beta and omega^-1 for the channel in the middle of the window. `by_roots` says that beta is 3/4. */
PITH_FUNCTION void weigh(walk w, lrn_settings s, int window, int by_roots, float xs[][SPAN],
                         float power[SPAN], float inverse[SPAN])
{
    sum_rows(w, window, true, xs, power);
    if (by_roots) {
        for (int k = 0; k < w.width; k++) {
            const float root = pith_rsqrtf(pith_fast_sqrtf(s.k + s.alpha_over_n * power[k]));
            power[k] = root * root * root;
            inverse[k] = power[k] * root;
        }
        return;
    }
    PITH_UNROLL
    for (int k = 0; k < w.width; k++) {
        const float omega = s.k + s.alpha_over_n * power[k];
        power[k] = powf(omega, -s.beta);
        inverse[k] = 1 / omega;
    }
}

/* Reading channel c completes the window of channel c - reach. */
PITH_TEAM(lrn_forward, team, (FIXED, int, window), (FIXED, int, by_roots), (VALUE, lrn_settings, s),
          (IN, float, x), (OUT, float, y))
{
    const int reach = window / 2;
    PITH_TEAM_FOR(team, walker, WALKERS) {
        walk w = start_walk(team, s, walker);
        float xs[MAX_WINDOW][SPAN];
        float power[SPAN];
        float inverse[SPAN];
        clear_rows(w, window, xs);
        for (pith_index c = w.begin - reach; c < w.end + reach; c++) {
            w = turned(w, window);
            age_rows(window, xs);
            load_row(w, s, x, c, xs[w.newest]);
            if (c - reach < w.begin)
                continue;
            weigh(w, s, window, by_roots, xs, power, inverse);
            const int middle = row_aged(w, window, reach);
            for (int k = 0; k < w.width; k++)
                power[k] *= xs[middle][k];
            store_row(team, w, s, y, c - reach, power);
        }
    }
}

/* Reading channel c completes the terms of channel c - reach, and with them the result for c - 2 reach. */
PITH_TEAM(lrn_backward, team, (FIXED, int, window), (FIXED, int, by_roots), (VALUE, lrn_settings, s),
          (IN, float, x), (IN, float, dy), (OUT, float, dx))
{
    const int reach = window / 2;
    const float coupling = 2 * s.alpha_over_n * s.beta;
    PITH_TEAM_FOR(team, walker, WALKERS) {
        walk w = start_walk(team, s, walker);
        float xs[MAX_WINDOW][SPAN];
        float direct[MAX_WINDOW][SPAN]; /* dy omega^-beta */
        float shared[MAX_WINDOW][SPAN]; /* that times x / omega */
        float power[SPAN];
        float inverse[SPAN];
        float total[SPAN];
        clear_rows(w, window, xs);
        clear_rows(w, window, direct);
        clear_rows(w, window, shared);
        for (pith_index c = w.begin - (window - 1); c < w.end + (window - 1); c++) {
            w = turned(w, window);
            age_rows(window, xs);
            age_rows(window, direct);
            age_rows(window, shared);
            load_row(w, s, x, c, xs[w.newest]);
            if (c < w.begin)
                continue;
            load_row(w, s, dy, c - reach, direct[w.newest]);
            weigh(w, s, window, by_roots, xs, power, inverse);
            const int middle = row_aged(w, window, reach);
            const int oldest = row_aged(w, window, window - 1);
            for (int k = 0; k < w.width; k++) {
                direct[w.newest][k] *= power[k];
                shared[w.newest][k] = direct[w.newest][k] * (xs[middle][k] * inverse[k]);
            }
            if (c - (window - 1) < w.begin)
                continue;
            sum_rows(w, window, false, shared, total);
            for (int k = 0; k < w.width; k++)
                total[k] = direct[middle][k] - coupling * xs[oldest][k] * total[k];
            store_row(team, w, s, dx, c - (window - 1), total);
        }
    }
}
