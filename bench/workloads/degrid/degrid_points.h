/* A team per point. Its members share the window's columns. Each column has its own sum, so rounding grows
 * with the window's side and not with its area. */
PITH_TEAM(PITH_TYPED(degrid_points), team, (VALUE, degrid_sides, sides), (IN, PITH_T_REAL, points),
          (IN, PITH_T, img), (IN, PITH_T, gcf), (OUT, PITH_T, vis), (SCRATCH, PITH_T, columns))
{
    const pith_index point = pith_league_rank(team);
    const window_axis x = clip_window((int)(points[2 * point] * (PITH_T_REAL)sides.sub_cells), sides);
    const window_axis y = clip_window((int)(points[2 * point + 1] * (PITH_T_REAL)sides.sub_cells), sides);
    const pith_index table = (pith_index)(y.sub_cell * sides.sub_cells + x.sub_cell) * sides.window;

    PITH_TEAM_FOR(team, u, x.begin, x.end)
        columns[u] = (PITH_T){0, 0};
    for (pith_index v = y.begin; v < y.end; v++) {
        const pith_index cells = (y.origin + v) * sides.grid + x.origin;
        const pith_index weights = (table + v) * sides.window;
        PITH_TEAM_FOR(team, u, x.begin, x.end)
            columns[u] = pith_add(columns[u], pith_mul(img[cells + u], gcf[weights + u]));
    }
    PITH_T sum = {0, 0};
    PITH_TEAM_SUM(team, PITH_T, sum, u, x.begin, x.end)
        sum = pith_add(sum, columns[u]);
    PITH_TEAM_SINGLE(team)
        vis[point] = sum;
}
