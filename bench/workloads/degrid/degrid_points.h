/* The four real products of complex ones, kept apart until the end. Laid out so, a CPU forms them from
 * vectors of interleaved parts with a single shuffle. */
typedef struct PITH_TYPED(products) {
    PITH_T straight[STRIP]; /* re re, im im */
    PITH_T crossed[STRIP];  /* re im, im re */
} PITH_TYPED(products);

/* A row is too short for a CPU to see the next one coming, so this prefetches the cells `ahead` of it. */
static inline void PITH_TYPED(add_row)(pith_team team, const PITH_T *cells, const PITH_T *weights, int width,
                                       int ahead, PITH_TYPED(products) *sums)
{
    PITH_VECTOR_FOR(team, strip, (width + STRIP - 1) / STRIP) {
        const pith_index first = strip * STRIP;
        const int length = strip_length(first, width);
        pith_prefetch(&cells[first + ahead], length);
        for (int k = 0; k < length; k++) {
            const PITH_T cell = cells[first + k];
            const PITH_T weight = weights[first + k];
            sums->straight[k].re += cell.re * weight.re;
            sums->straight[k].im += cell.im * weight.im;
            sums->crossed[k].re += cell.re * weight.im;
            sums->crossed[k].im += cell.im * weight.re;
        }
    }
}

/* A team per point. Its members share the window's bands of rows, and their lanes the columns. */
PITH_TEAM(PITH_TYPED(degrid_points), team, (VALUE, degrid_sides, sides), (IN, PITH_T_REAL, points),
          (IN, PITH_T, img), (IN, PITH_T, gcf), (OUT, PITH_T, vis))
{
    const pith_index point = pith_league_rank(team);
    const window_axis x = clip_window((int)(points[2 * point] * (PITH_T_REAL)sides.sub_cells), sides);
    const window_axis y = clip_window((int)(points[2 * point + 1] * (PITH_T_REAL)sides.sub_cells), sides);
    const pith_index table = (pith_index)(y.sub_cell * sides.sub_cells + x.sub_cell) * sides.window;

    PITH_T sum = {0, 0};
    PITH_TEAM_FOR(team, band, (y.end - y.begin + BAND - 1) / BAND) {
        const pith_index top = y.begin + band * BAND;
        PITH_TYPED(products) sums = {{{0, 0}}, {{0, 0}}};
        for (pith_index v = top; v < top + BAND && v < y.end; v++)
            PITH_TYPED(add_row)(team, &img[(y.origin + v) * sides.grid + x.origin + x.begin],
                                &gcf[(table + v) * sides.window + x.begin], x.end - x.begin,
                                v + 2 < y.end ? 2 * sides.grid : 0, &sums);
        for (int k = 0; k < STRIP; k++) {
            sum.re += sums.straight[k].re - sums.straight[k].im;
            sum.im += sums.crossed[k].re + sums.crossed[k].im;
        }
    }
    PITH_VECTOR_JOIN(team, SUM, PITH_T, sum);
    PITH_TEAM_JOIN(team, SUM, PITH_T, sum);
    PITH_TEAM_SINGLE(team)
        vis[point] = sum;
}
