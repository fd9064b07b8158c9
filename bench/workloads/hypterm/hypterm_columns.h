/* For GPUs. A team marches a tile through its planes, a member to a column. In each plane the flows along x
 * and y are laid out in scratch as lines, with HALO more points at both ends, and each line is differentiated
 * in place by one member. So a value is read there once, and not eight times. */

enum { LONGEST_LINE = 24 };

/* The lines of a tile. A line's pitch is odd, which keeps neighbouring lines in different banks. */
typedef struct sheet {
    int wide, tall;
} sheet;

static inline int pitch_along(sheet s, int axis)
{
    return (axis == X ? s.wide : s.tall) + 2 * HALO + 1;
}

/* From one equation's lines to the next's. */
static inline int equation_step(sheet s)
{
    return s.tall * pitch_along(s, X) + s.wide * pitch_along(s, Y);
}

/* Where the first equation's flow along an axis lies, for a point of the tile or of its halo along that axis.
 */
static inline int slot(sheet s, int axis, int x, int y)
{
    return HALO +
           (axis == X ? y * pitch_along(s, X) + x : s.tall * pitch_along(s, X) + x * pitch_along(s, Y) + y);
}

static inline void lay_out(sheet s, double *at, terms t)
{
    PITH_UNROLL
    for (int e = 0; e < EQUATIONS; e++, at += equation_step(s))
        *at = t.of[e];
}

static inline terms pick_up(sheet s, const double *at)
{
    terms t;
    PITH_UNROLL
    for (int e = 0; e < EQUATIONS; e++, at += equation_step(s))
        t.of[e] = *at;
    return t;
}

static inline void differentiate(double *line, int length)
{
    double f[LONGEST_LINE + 2 * HALO];
    PITH_UNROLL
    for (int k = 0; k < length + 2 * HALO; k++) {
        f[k] = line[k - HALO];
        const int middle = k - HALO;
        if (middle >= HALO)
            line[middle - HALO] = derivative(f[middle + 1] - f[middle - 1], f[middle + 2] - f[middle - 2],
                                             f[middle + 3] - f[middle - 3], f[middle + 4] - f[middle - 4]);
    }
}

/* The lines along x go to the first members and those along y to the last, which keeps them in different
 * warps. */
static inline void differentiate_all(pith_team team, sheet s, double *lines)
{
    const int from_last = pith_team_size(team) - 1 - pith_team_rank(team);
    for (int j = pith_team_rank(team); j < EQUATIONS * s.tall; j += pith_team_size(team))
        differentiate(lines + (j / s.tall * equation_step(s) + slot(s, X, 0, j % s.tall)), s.wide);
    for (int j = from_last; j < EQUATIONS * s.wide; j += pith_team_size(team))
        differentiate(lines + (j / s.wide * equation_step(s) + slot(s, Y, j % s.wide, 0)), s.tall);
}

/* A point of the halo, from the tile's corner. */
typedef struct neighbour {
    int axis, x, y;
} neighbour;

static inline int halo_points(sheet s)
{
    return 2 * HALO * (s.wide + s.tall);
}

static inline neighbour halo_point(sheet s, int j)
{
    const int beside = 2 * HALO * s.tall;
    const int step = j < beside ? j % (2 * HALO) : (j - beside) / s.wide;
    const int point = step - HALO + (step < HALO ? 0 : j < beside ? s.wide : s.tall);
    return j < beside ? (neighbour){X, point, j / (2 * HALO)} : (neighbour){Y, (j - beside) % s.wide, point};
}

/* In plane z. A point beyond the grid stands for the nearest within. */
static inline pith_index place(grid g, tile t, int x, int y, int z)
{
    return z * g.stride[Z] + pith_min(t.begin[Y] + y, g.extent[Y] - 1) * g.stride[Y] +
           pith_min(t.begin[X] + x, g.extent[X] - 1);
}

/* The team must have wide * tall members, and `lines` room for EQUATIONS * equation_step. A plane's flow
 * along z is added to the results of the planes within HALO of it, which wait in registers. A plane is loaded
 * while the one before it is differentiated. */
PITH_TEAM(hypterm_columns, team, (FIXED, int, wide), (FIXED, int, tall), (VALUE, grid, g), (IN, double, cons),
          (IN, double, q), (OUT, double, flux), (SCRATCH, double, lines))
{
    const sheet s = {wide, tall};
    const tile own = tile_of(g, pith_league_rank(team));
    const int x = pith_team_rank(team) % wide;
    const int y = pith_team_rank(team) / wide;
    const bool interior = own.begin[X] + x < own.end[X] && own.begin[Y] + y < own.end[Y];

    const terms nothing = {{0}};
    terms pending[2 * HALO]; /* for planes z - HALO to z + HALO - 1 */
    PITH_UNROLL
    for (int k = 0; k < 2 * HALO; k++)
        pending[k] = nothing;

    for (int z = own.begin[Z] - HALO; z < own.end[Z] + HALO; z++) {
        const bool wanted = z >= own.begin[Z] && z < own.end[Z];
        const pith_index at = place(g, own, x, y, z);
        state here = state_at(cons + at, q + at, g.field, Z);
        const double u = wanted ? q[at] : 0;
        const double v = wanted ? q[at + g.field] : 0;
        state beside[4 * HALO];
        PITH_TEAM_FOR_UNROLLED(team, j, halo_points(s)) {
            const neighbour n = halo_point(s, j);
            const int turn = (j - pith_team_rank(team)) / (wide * tall);
            const pith_index there = place(g, own, n.x, n.y, z);
            if (wanted)
                beside[turn] = state_at(cons + there, q + there, g.field, n.axis);
        }
        if (z + 1 < own.end[Z] + HALO) {
            PITH_UNROLL
            for (int f = 0; f < 4; f++) {
                pith_prefetch_one(cons + at + g.stride[Z] + f * g.field);
                pith_prefetch_one(q + at + g.stride[Z] + f * g.field);
            }
        }

        pith_team_barrier(team);
        if (z > own.begin[Z] && z <= own.end[Z])
            differentiate_all(team, s, lines);
        pith_team_barrier(team);
        if (z > own.begin[Z] && z <= own.end[Z]) {
            const terms total =
                plus_scaled(pending[HALO - 1], -g.dxinv[X], pick_up(s, lines + slot(s, X, x, y)));
            pending[HALO - 1] = plus_scaled(total, -g.dxinv[Y], pick_up(s, lines + slot(s, Y, x, y)));
        }

        const terms rising = scaled(-g.dxinv[Z], flow(here, Z));
        if (wanted) {
            here.speed = u;
            lay_out(s, lines + slot(s, X, x, y), flow(here, X));
            here.speed = v;
            lay_out(s, lines + slot(s, Y, x, y), flow(here, Y));
            PITH_TEAM_FOR_UNROLLED(team, j, halo_points(s)) {
                const neighbour n = halo_point(s, j);
                const int turn = (j - pith_team_rank(team)) / (wide * tall);
                lay_out(s, lines + slot(s, n.axis, n.x, n.y), flow(beside[turn], n.axis));
            }
        }
        if (interior && z - HALO >= own.begin[Z]) {
            PITH_UNROLL
            for (int e = 0; e < EQUATIONS; e++)
                flux[e * g.field + at - HALO * g.stride[Z]] =
                    fma(weight(HALO), rising.of[e], pending[0].of[e]);
        }
        PITH_UNROLL
        for (int k = 1; k < 2 * HALO; k++)
            pending[k - 1] = k == HALO ? pending[k] : plus_scaled(pending[k], weight(HALO - k), rising);
        pending[2 * HALO - 1] = plus_scaled(nothing, weight(-HALO), rising);
    }
}
