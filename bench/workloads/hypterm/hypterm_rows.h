/* For CPUs. A team of one marches a tile through its planes. Its speed is set by the lines that pass between
 * the caches, so scratch holds only what the derivative along z needs. The flows along x stay in the nearest
 * cache, and those along y in registers. */

/* A tile has at most RUN x LINES columns, and RUN is a whole number of vectors. Loops run on to the end of a
 * vector and to the last of the LINES: what they read there is within the halo's planes, and never stored. */
enum { RUN = 160, LINES = 12, VECTOR = 8 };

/* A row holds the five equations, SPAN apart. */
enum { SPAN = RUN + 2 * HALO, ROW = EQUATIONS * SPAN };

/* An equation's part of a line of the tile, in scratch for HALO planes. */
static inline double *kept(double *planes, int z, int line, int e)
{
    return planes + (pith_index)(z % HALO * LINES + line) * ROW + (pith_index)e * SPAN;
}

static inline void form_row(double row[EQUATIONS][SPAN], const double *cons, const double *q,
                            pith_index field, int axis, double factor, int count)
{
    for (int k = 0; k < count; k++) {
        const terms f = scaled(factor, flow(state_at(cons + k, q + k, field, axis), axis));
        for (int e = 0; e < EQUATIONS; e++)
            row[e][k] = f.of[e];
    }
}

static inline double slope_at(const double *at)
{
    return derivative(at[1] - at[-1], at[2] - at[-2], at[3] - at[-3], at[4] - at[-4]);
}

/* With the flows along z of this plane and the four before it, finishes the results of the oldest in `done`,
 * and starts this plane's in their place. Its flows replace the oldest too. */
static inline void advance(grid g, int count, const double *along_x, const double *z0,
                           const double *restrict z1, const double *restrict z2, const double *restrict z3,
                           double *restrict z4, double *restrict waiting, double *done)
{
    for (int i = 0; i < count; i++) {
        done[i] = fma(weight(4), z0[i],
                      fma(weight(3), z1[i], fma(weight(2), z2[i], fma(weight(1), z3[i], waiting[i]))));
        const double behind =
            fma(weight(-1), z1[i], fma(weight(-2), z2[i], fma(weight(-3), z3[i], fma(weight(-4), z4[i], 0))));
        waiting[i] = fma(-g.dxinv[X], slope_at(along_x + HALO + i), behind);
        z4[i] = z0[i];
    }
}

static inline double flow_along_y(grid g, int e, const double *cons, const double *q, int y)
{
    return flow(state_at(cons + y * g.stride[Y], q + y * g.stride[Y], g.field, Y), Y).of[e];
}

/* Adds one equation's term along y to all the lines of a plane, whose corner `cons` and `q` point to. The
 * loops inside are short enough for compilers to unroll. */
static inline void add_along_y(grid g, int e, int count, const double *cons, const double *q,
                               double *restrict waiting)
{
    for (pith_index i = 0; i < count; i++) {
        double f[LINES + 2 * HALO];
        for (int y = -HALO; y < HALO; y++)
            f[HALO + y] = flow_along_y(g, e, cons + i, q + i, y);
        for (int y = HALO; y < LINES + HALO; y++)
            f[HALO + y] = flow_along_y(g, e, cons + i, q + i, y);
        for (pith_index y = 0; y < LINES / 2; y++)
            waiting[y * ROW + i] = fma(-g.dxinv[Y], slope_at(f + HALO + y), waiting[y * ROW + i]);
        for (pith_index y = LINES / 2; y < LINES; y++)
            waiting[y * ROW + i] = fma(-g.dxinv[Y], slope_at(f + HALO + y), waiting[y * ROW + i]);
    }
}

/* Part `turn` of `turns` of the rows beside a tile, in the six fields that the flows along y depend on. */
static inline void fetch_halo(grid g, int lines, int count, const double *cons, const double *q, int turn,
                              int turns)
{
    enum { ROWS = 6 * 2 * HALO };
    for (int k = turn * ROWS / turns; k < (turn + 1) * ROWS / turns; k++) {
        const int field = k / (2 * HALO);
        const int y = k % (2 * HALO) - HALO;
        const double *from = field < 4 ? cons + field * g.field : q + (field == 4 ? Y : 3) * g.field;
        pith_prefetch(from + (y < 0 ? y : lines + y) * g.stride[Y], count + HALO);
    }
}

/* Each scratch holds HALO * LINES rows: the flows along z of the last planes, and their results, which wait
 * for the planes ahead of them. */
PITH_TEAM(hypterm_rows, team, (VALUE, grid, g), (IN, double, cons), (IN, double, q), (OUT, double, flux),
          (SCRATCH, double, rising), (SCRATCH, double, waiting))
{
    const tile own = tile_of(g, pith_league_rank(team));
    const int count = own.end[X] - own.begin[X];
    const int padded = (count + VECTOR - 1) / VECTOR * VECTOR;
    const int lines = own.end[Y] - own.begin[Y];
    alignas(64) double along_x[EQUATIONS][SPAN];
    alignas(64) double along_z[EQUATIONS][SPAN];
    alignas(64) double done[SPAN];
    for (int z = own.begin[Z] - HALO; z < own.end[Z] + HALO; z++) {
        const bool wanted = z >= own.begin[Z] && z < own.end[Z];
        const pith_index corner = z * g.stride[Z] + own.begin[Y] * g.stride[Y] + own.begin[X];
        for (int y = 0; y < lines; y++) {
            const pith_index at = corner + y * g.stride[Y];
            const pith_index next = y + 1 < lines ? at + g.stride[Y] : corner + g.stride[Z];
            form_row(along_z, cons + at, q + at, g.field, Z, -g.dxinv[Z], padded);
            form_row(along_x, cons + at - HALO, q + at - HALO, g.field, X, 1, padded + 2 * HALO);
            for (int e = 0; e < EQUATIONS; e++) {
                if (e < 4) {
                    pith_prefetch(cons + next + e * g.field - HALO, count + 3 * HALO);
                    pith_prefetch(q + next + e * g.field - HALO, count + 3 * HALO);
                }
                if (wanted)
                    fetch_halo(g, lines, count, cons + corner, q + corner, y * EQUATIONS + e,
                               lines * EQUATIONS);
                advance(g, padded, along_x[e], along_z[e], kept(rising, z + 3, y, e),
                        kept(rising, z + 2, y, e), kept(rising, z + 1, y, e), kept(rising, z, y, e),
                        kept(waiting, z, y, e), done);
                if (z - HALO >= own.begin[Z])
                    pith_vector_stream(team, flux + e * g.field + at - HALO * g.stride[Z], done, count);
            }
        }
        if (wanted) { /* written out, so that each loop is compiled for its equation */
            add_along_y(g, 0, padded, cons + corner, q + corner, kept(waiting, z, 0, 0));
            add_along_y(g, 1, padded, cons + corner, q + corner, kept(waiting, z, 0, 1));
            add_along_y(g, 2, padded, cons + corner, q + corner, kept(waiting, z, 0, 2));
            add_along_y(g, 3, padded, cons + corner, q + corner, kept(waiting, z, 0, 3));
            add_along_y(g, 4, padded, cons + corner, q + corner, kept(waiting, z, 0, 4));
        }
    }
}
