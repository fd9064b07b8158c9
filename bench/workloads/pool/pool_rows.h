/* The average on a CPU. Each row of windows is spread over the strip once, a row of dx is the sum of the few
 * that cover it, and it is stored past the caches. */

/* ---- Across a row whose pixels have one element ----
 * A look-up is a vector's slowest operation, so neighbouring windows are summed first. A pixel lies under
 * `reach` of them or one fewer, if those beyond the edges count as zeros. */

enum { MOST_WINDOWS = COLUMNS + MAX_REACH, BLOCK = 16 };

typedef struct spread {
    int lowest, count;                   /* of the windows over the strip; those at the ends may not exist */
    float weight[MOST_WINDOWS];          /* of each */
    float weighed[MOST_WINDOWS + BLOCK]; /* a row of dy times those, which stays 0 where there is none */
    int sum[COLUMNS]; /* each element's place among the shorter sums, and then the longer */
} spread;

static inline void plan_spread(spread *plan, strip s, pooling g, int first)
{
    const axis a = g.across;
    plan->lowest = (first + a.pad) / a.stride - (s.reach - 1);
    plan->count = (first + s.count - 1 + a.pad) / a.stride + 1 - plan->lowest;
    for (int i = 0; i < plan->count; i++)
        plan->weight[i] = share(a, pith_min(pith_max(plan->lowest + i, 0), a.windows - 1), g.exclusive);
    for (int k = 0, i = 0; k < s.count; k++) {
        i += first + k == window_start(a, plan->lowest + i + s.reach);
        plan->sum[k] = first + k < window_start(a, plan->lowest + i) + a.kernel ? COLUMNS + i : i;
    }
}

static inline void spread_row(spread *plan, strip s, pooling g, int p, float total[COLUMNS])
{
    const float *dy = s.dy + (pith_index)p * g.across.windows;
    const int end = pith_min(plan->count, g.across.windows - plan->lowest);
    for (int i = pith_max(-plan->lowest, 0); i < end; i++)
        plan->weighed[i] = plan->weight[i] * dy[plan->lowest + i];
    float sums[2 * COLUMNS];
    for (int block = 0; block + s.reach <= plan->count; block += BLOCK) {
        float sum[BLOCK] = {0};
        for (int t = s.reach - 1; t > 0; t--)
            for (int i = 0; i < BLOCK; i++)
                sum[i] += plan->weighed[block + i + t];
        for (int i = 0; i < BLOCK; i++) {
            sums[block + i] = sum[i];
            sums[COLUMNS + block + i] = sum[i] + plan->weighed[block + i];
        }
    }
    for (int k = 0; k < s.count; k++)
        total[k] = sums[plan->sum[k]];
}

/* ---- Down the rows ---- */

/* Of rows [begin, end) of the windows, whose last `kept` are in a ring. */
static inline void add_rows(strip s, float rows[][COLUMNS], const float *shares, int kept, int begin, int end,
                            float sum[COLUMNS])
{
    for (int k = 0; begin == end && k < s.count; k++)
        sum[k] = 0;
    for (int p = begin; p < end; p++) {
        const float row_share = shares[p % kept];
        const float *row = rows[p % kept];
        if (p == begin)
            for (int k = 0; k < s.count; k++)
                sum[k] = 0 + row_share * row[k]; /* which is never a negative zero */
        else
            for (int k = 0; k < s.count; k++)
                sum[k] += row_share * row[k];
    }
}

static inline void average_rows(pith_team team, strip s, pooling g, int first, int top, int bottom)
{
    cover covers[MAX_REACH];
    spread plan = {0};
    if (g.depth == 1)
        plan_spread(&plan, s, g, first);
    else
        find_covers(covers, s.reach, g, false, first, s.count);

    /* The part of a row of dy to fetch. */
    const int least = first_window(g.across, first / g.depth) * g.depth;
    const int most = (last_window(g.across, (first + s.count - 1) / g.depth) + 1) * g.depth;

    /* Rows [oldest, next) of the windows cover row r. */
    alignas(64) float rows[MAX_REACH][COLUMNS];
    alignas(64) float sum[COLUMNS] = {0};
    float shares[MAX_REACH];
    const int kept = (g.down.kernel + g.down.stride - 1) / g.down.stride;
    int oldest = first_window(g.down, top);
    int next = oldest;
    for (int r = top; r < bottom; r++) {
        const int before = oldest + next;
        oldest += oldest < next && window_start(g.down, oldest) + g.down.kernel <= r;
        for (; next < g.down.windows && window_start(g.down, next) <= r; next++) {
            pith_prefetch(s.dy + (pith_index)(next + AHEAD) * g.across.windows * g.depth + least,
                          pith_min(most - least, COLUMNS));
            shares[next % kept] = share(g.down, next, g.exclusive);
            if (g.depth == 1)
                spread_row(&plan, s, g, next, rows[next % kept]);
            else
                gather_averages(s, g, covers, next, rows[next % kept]);
        }
        if (oldest + next != before)
            add_rows(s, rows, shares, kept, oldest, next, sum);
        pith_vector_stream(team, s.dx + (pith_index)r * s.length, sum, s.count);
    }
}
