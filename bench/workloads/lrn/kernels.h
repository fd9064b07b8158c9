#include "../tuning.h"

PITH_ALLOW_CONTRACTION;

/* A team takes BREADTH neighbouring positions and walks along the channels, keeping their windows in private
 * rows of SPAN. On a GPU a member has a few positions, WALKERS apart, in registers. On a CPU it has them all,
 * in PIECES that take turns, so that fetching, arithmetic and storing overlap. */
enum { MAX_WINDOW = 15, BREADTH = 512, GPU_SPAN = 4 };
enum { SPAN = PITH_ON_CPU ? 128 : GPU_SPAN, PIECES = PITH_ON_CPU ? BREADTH / SPAN : 1 };
enum { WALKERS = BREADTH / SPAN / PIECES };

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

static inline walk start_walk(pith_team team, lrn_settings s, pith_index walker)
{
    const pith_index first = pith_league_rank(team) % s.tiles * BREADTH + walker;
    const pith_index leg = pith_league_rank(team) / s.tiles;
    walk w;
    w.origin = leg / s.legs * s.channels * s.positions + first;
    w.begin = leg % s.legs * s.leg_length;
    w.end = pith_min(w.begin + s.leg_length, s.channels);
    w.count = (int)pith_min((s.positions - first + WALKERS - 1) / WALKERS, BREADTH / WALKERS);
    w.width = PITH_ON_CPU ? w.count : SPAN;
    w.newest = 0;
    return w;
}

static inline int pieces_of(walk w)
{
    return PIECES == 1 ? 1 : (w.count + SPAN - 1) / SPAN;
}

static inline walk piece_of(walk w, int piece)
{
    if (PIECES > 1) {
        w.origin += (pith_index)piece * SPAN;
        w.count = w.width = pith_min(w.count - piece * SPAN, SPAN);
    }
    return w;
}

/* ---- Rows of recent channels. A CPU turns them as a ring. Registers cannot be indexed, so a GPU moves
 * their contents instead. ---- */

static inline int row_aged(walk w, int window, int age)
{
    return !PITH_ON_CPU ? age : w.newest + age < window ? w.newest + age : w.newest + age - window;
}

static inline void age_rows(int window, float rows[][SPAN])
{
    PITH_UNROLL
    for (int age = PITH_ON_CPU ? 0 : window - 1; age > 0; age--)
        for (int k = 0; k < SPAN; k++)
            rows[age][k] = rows[age - 1][k];
}

static inline walk turned(walk w, int window)
{
    w.newest = PITH_ON_CPU ? row_aged(w, window, window - 1) : 0;
    return w;
}

static inline void clear_rows(int count, float rows[PIECES][MAX_WINDOW][SPAN])
{
    for (int piece = 0; piece < PIECES; piece++) {
        PITH_UNROLL
        for (int age = 0; age < count; age++)
            for (int k = 0; k < SPAN; k++)
                rows[piece][age][k] = 0;
    }
}

/* The sum of a window's rows, or of their squares. Adding afresh loses nothing to cancellation. */
static inline void sum_rows(walk w, int window, bool squared, float rows[][SPAN], float total[SPAN])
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
static inline void load_row(walk w, lrn_settings s, const float *from, pith_index c, float row[SPAN])
{
    if (PITH_ON_CPU) {
        /* A product, because gcc makes a plain copy a string instruction, which waits for streamed stores. */
        const pith_index nearest = pith_min(pith_max(c, 0), s.channels - 1);
        const float present = (float)(nearest == c);
        pith_prefetch(from + w.origin + (c + 2) * s.positions, w.count);
        for (int k = 0; k < w.count; k++)
            row[k] = present * from[w.origin + nearest * s.positions + k];
        return;
    }
    const bool exists = c >= 0 && c < s.channels;
    for (int k = 0; k < SPAN; k++)
        row[k] = exists && k < w.count ? from[w.origin + c * s.positions + (pith_index)k * WALKERS] : 0;
}

static inline void store_row(pith_team team, walk w, lrn_settings s, float *to, pith_index c,
                             const float row[SPAN])
{
    if (PITH_ON_CPU)
        pith_vector_stream(team, to + w.origin + c * s.positions, row, w.count);
    for (int k = 0; k < SPAN && !PITH_ON_CPU; k++)
        if (k < w.count)
            to[w.origin + c * s.positions + (pith_index)k * WALKERS] = row[k];
}

/* x^(-1/4), for a normal x. A CPU's divider is slower than its memory, so it takes a quarter of the exponent,
 * which is within 4%, and twice adds the first terms of the series for what is missing. */
static inline float inverse_fourth_root(float x)
{
    if (!PITH_ON_CPU)
        return pith_rsqrtf(pith_fast_sqrtf(x));
    float root = pith_f32_from_bits(0x4F58CAE5U - pith_f32_bits(x) / 4);
    for (int step = 0; step < 2; step++) {
        const float missing = 1 - x * (root * root) * (root * root);
        root += root * missing * (1.0F / 4 + 5.0F / 32 * missing);
    }
    return root;
}

/* omega^-beta and omega^-1 for the channel in the middle of the window. `by_roots` says that beta is 3/4. */
static inline void weigh(walk w, lrn_settings s, int window, int by_roots, float xs[][SPAN],
                         float power[SPAN], float inverse[SPAN])
{
    sum_rows(w, window, true, xs, power);
    if (by_roots) {
        for (int k = 0; k < w.width; k++) {
            const float root = inverse_fourth_root(s.k + s.alpha_over_n * power[k]);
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
static inline void step_forward(pith_team team, walk w, lrn_settings s, int window, int by_roots,
                                pith_index c, const float *x, float *y, float xs[][SPAN])
{
    const int reach = window / 2;
    age_rows(window, xs);
    load_row(w, s, x, c, xs[w.newest]);
    if (c - reach < w.begin)
        return;
    float power[SPAN];
    float inverse[SPAN];
    weigh(w, s, window, by_roots, xs, power, inverse);
    const int middle = row_aged(w, window, reach);
    for (int k = 0; k < w.width; k++)
        power[k] *= xs[middle][k];
    store_row(team, w, s, y, c - reach, power);
}

PITH_TEAM(lrn_forward, team, (FIXED, int, window), (FIXED, int, by_roots), (VALUE, lrn_settings, s),
          (IN, float, x), (OUT, float, y))
{
    PITH_TEAM_FOR(team, walker, WALKERS) {
        walk w = start_walk(team, s, walker);
        float xs[PIECES][MAX_WINDOW][SPAN];
        clear_rows(window, xs);
        for (pith_index c = w.begin - window / 2; c < w.end + window / 2; c++) {
            w = turned(w, window);
            for (int k = 0; k < pieces_of(w); k++)
                step_forward(team, piece_of(w, k), s, window, by_roots, c, x, y, xs[k]);
        }
    }
}

/* Reading channel c completes the terms of channel c - reach, and with them the result for c - 2 reach.
 * `direct` is dy omega^-beta, and `shared` that times x / omega. */
static inline void step_backward(pith_team team, walk w, lrn_settings s, int window, int by_roots,
                                 pith_index c, const float *x, const float *dy, float *dx, float xs[][SPAN],
                                 float direct[][SPAN], float shared[][SPAN])
{
    const int reach = window / 2;
    age_rows(window, xs);
    age_rows(window, direct);
    age_rows(window, shared);
    load_row(w, s, x, c, xs[w.newest]);
    if (c < w.begin)
        return;
    float power[SPAN];
    float inverse[SPAN];
    load_row(w, s, dy, c - reach, direct[w.newest]);
    weigh(w, s, window, by_roots, xs, power, inverse);
    const int middle = row_aged(w, window, reach);
    const int oldest = row_aged(w, window, window - 1);
    for (int k = 0; k < w.width; k++) {
        direct[w.newest][k] *= power[k];
        shared[w.newest][k] = direct[w.newest][k] * (xs[middle][k] * inverse[k]);
    }
    if (c - (window - 1) < w.begin)
        return;
    const float coupling = 2 * s.alpha_over_n * s.beta;
    float total[SPAN];
    sum_rows(w, window, false, shared, total);
    for (int k = 0; k < w.width; k++)
        total[k] = direct[middle][k] - coupling * xs[oldest][k] * total[k];
    store_row(team, w, s, dx, c - (window - 1), total);
}

PITH_TEAM(lrn_backward, team, (FIXED, int, window), (FIXED, int, by_roots), (VALUE, lrn_settings, s),
          (IN, float, x), (IN, float, dy), (OUT, float, dx))
{
    PITH_TEAM_FOR(team, walker, WALKERS) {
        walk w = start_walk(team, s, walker);
        float xs[PIECES][MAX_WINDOW][SPAN];
        float direct[PIECES][MAX_WINDOW][SPAN];
        float shared[PIECES][MAX_WINDOW][SPAN];
        clear_rows(window, xs);
        clear_rows(window, direct);
        clear_rows(window, shared);
        for (pith_index c = w.begin - (window - 1); c < w.end + (window - 1); c++) {
            w = turned(w, window);
            for (int k = 0; k < pieces_of(w); k++)
                step_backward(team, piece_of(w, k), s, window, by_roots, c, x, dy, dx, xs[k], direct[k],
                              shared[k]);
        }
    }
}
