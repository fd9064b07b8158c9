/* For CPUs. A team of one marches a tile through its planes. It forms each flow once, in rows of scratch that
 * stay in the second-level cache, and then sums one equation at a time: all at once would be a hundred
 * streams, which evict each other from the nearest cache. */

/* A tile has at most RUN x LINES columns. A row of scratch holds the five equations, SPAN apart. */
enum { RUN = 312, LINES = 6, SPAN = RUN + 2 * HALO, ROW = EQUATIONS * SPAN };

/* Of the flows along z, those of this plane and the HALO before it are kept. */
enum { KEPT = HALO + 1 };

PITH_FUNCTION PITH_SCRATCH double *row_of(PITH_SCRATCH double *rows, pith_index row)
{
    return rows + row * ROW;
}

PITH_FUNCTION void form_row(PITH_SCRATCH double *row, PITH_GLOBAL const double *cons,
                            PITH_GLOBAL const double *q, pith_index field, int axis, int count)
{
    for (int k = 0; k < count; k++) {
        const terms f = flow(state_at(cons + k, q + k, field, axis), axis);
        for (int e = 0; e < EQUATIONS; e++)
            row[e * SPAN + k] = f.of[e];
    }
}

PITH_FUNCTION double derivative(PITH_SCRATCH const double *at, pith_index step)
{
    return weight(1) * (at[step] - at[-step]) + weight(2) * (at[2 * step] - at[-2 * step]) +
           weight(3) * (at[3 * step] - at[-3 * step]) + weight(4) * (at[4 * step] - at[-4 * step]);
}

/* The scratch holds 1, LINES + 2 * HALO, KEPT * LINES and HALO * LINES rows. The last are the results that
 * still wait for the planes ahead of them. */
PITH_TEAM(hypterm_rows, team, (VALUE, grid, g), (IN, double, cons), (IN, double, q), (OUT, double, flux),
          (SCRATCH, double, along_x), (SCRATCH, double, along_y), (SCRATCH, double, along_z),
          (SCRATCH, double, waiting))
{
    const tile own = tile_of(g, pith_league_rank(team));
    const int count = own.end[X] - own.begin[X];
    const int lines = own.end[Y] - own.begin[Y];
    for (int z = own.begin[Z] - HALO; z < own.end[Z] + HALO; z++) {
        const bool wanted = z >= own.begin[Z] && z < own.end[Z];
        const int margin = wanted ? HALO : 0;
        const pith_index corner = z * g.stride[Z] + own.begin[Y] * g.stride[Y] + own.begin[X];

        /* A row is summed as soon as the row HALO below it has been read. */
        for (int y = -margin; y < lines + margin; y++) {
            const pith_index read = corner + y * g.stride[Y];
            const pith_index next =
                y + 1 < lines + margin ? read + g.stride[Y] : corner + g.stride[Z] - margin * g.stride[Y];
            if (wanted)
                form_row(row_of(along_y, y + HALO), cons + read, q + read, g.field, Y, count);
            const int line = y - margin;
            const pith_index at = corner + line * g.stride[Y];
            PITH_SCRATCH double *rising[KEPT]; /* by age */
            for (int age = 0; age < KEPT; age++)
                rising[age] = row_of(along_z, (z + KEPT - age) % KEPT * LINES + pith_max(line, 0));
            if (line >= 0) {
                form_row(rising[0], cons + at, q + at, g.field, Z, count);
                if (wanted)
                    form_row(along_x, cons + at - HALO, q + at - HALO, g.field, X, count + 2 * HALO);
            }

            for (int e = 0; e < EQUATIONS; e++) {
                if (e < 4) {
                    pith_prefetch(cons + next + e * g.field - HALO, count + 3 * HALO);
                    pith_prefetch(q + next + e * g.field - HALO, count + 3 * HALO);
                }
                if (line < 0)
                    continue;
                PITH_SCRATCH double *partial = row_of(waiting, z % HALO * LINES + line);
                if (z - HALO >= own.begin[Z]) {
                    for (int i = e * SPAN; i < e * SPAN + count; i++)
                        partial[i] -= g.dxinv[Z] * (weight(4) * rising[0][i] + weight(3) * rising[1][i] +
                                                    weight(2) * rising[2][i] + weight(1) * rising[3][i]);
                    pith_vector_stream(team, flux + e * g.field + at - HALO * g.stride[Z],
                                       partial + (pith_index)e * SPAN, count);
                }
                for (int i = e * SPAN; wanted && i < e * SPAN + count; i++)
                    partial[i] = g.dxinv[Z] * (weight(1) * rising[1][i] + weight(2) * rising[2][i] +
                                               weight(3) * rising[3][i] + weight(4) * rising[4][i]) -
                                 g.dxinv[X] * derivative(along_x + HALO + i, 1) -
                                 g.dxinv[Y] * derivative(row_of(along_y, line + HALO) + i, ROW);
            }
        }
    }
}
