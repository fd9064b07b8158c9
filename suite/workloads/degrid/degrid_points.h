/* Adds the terms of one row that fall to this lane to its partial sums. A row is summed apart first, so that
 * rounding grows with the window's side and not with its area. */
PITH_FUNCTION void PITH_TYPED(convolve_row)(pith_team team, PITH_GLOBAL const PITH_T *cells,
                                            PITH_GLOBAL const PITH_T *weights, int width,
                                            PITH_T_REAL re[STRIP], PITH_T_REAL im[STRIP])
{
    PITH_T_REAL row_re[STRIP] = {0};
    PITH_T_REAL row_im[STRIP] = {0};
    PITH_VECTOR_FOR(team, strip, (width + STRIP - 1) / STRIP) {
        const pith_index first = strip * STRIP;
        const int length = strip_length(first, width);
        for (int k = 0; k < length; k++) {
            const PITH_T term = pith_mul(cells[first + k], weights[first + k]);
            row_re[k] += term.re;
            row_im[k] += term.im;
        }
    }
    for (int k = 0; k < STRIP; k++) {
        re[k] += row_re[k];
        im[k] += row_im[k];
    }
}

/* A team per point. Its members share the window's rows, and their lanes the columns. */
PITH_TEAM(PITH_TYPED(degrid_points), team, (VALUE, degrid_sides, sides), (IN, PITH_T_REAL, points),
          (IN, PITH_T, img), (IN, PITH_T, gcf), (OUT, PITH_T, vis))
{
    const pith_index point = pith_league_rank(team);
    const window_axis x = clip_window((int)(points[2 * point] * (PITH_T_REAL)sides.sub_cells), sides);
    const window_axis y = clip_window((int)(points[2 * point + 1] * (PITH_T_REAL)sides.sub_cells), sides);
    const pith_index table = (pith_index)(y.sub_cell * sides.sub_cells + x.sub_cell) * sides.window;

    PITH_T_REAL re[STRIP] = {0};
    PITH_T_REAL im[STRIP] = {0};
    PITH_TEAM_FOR(team, v, y.begin, y.end)
        PITH_TYPED(convolve_row)
        (team, &img[(y.origin + v) * sides.grid + x.origin + x.begin],
         &gcf[(table + v) * sides.window + x.begin], x.end - x.begin, re, im);

    PITH_T sum = {0, 0};
    for (int k = 0; k < STRIP; k++) {
        sum.re += re[k];
        sum.im += im[k];
    }
    PITH_VECTOR_JOIN(team, SUM, PITH_T, sum);
    PITH_TEAM_JOIN(team, SUM, PITH_T, sum);
    PITH_TEAM_SINGLE(team)
        vis[point] = sum;
}
