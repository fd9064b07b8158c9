#include <pith/kernel.h>

PITH_VIEWS(gas, (INOUT, double, rho, RANK(2)), (VALUE, char, scale), (IN, float, weight), (VALUE, double, dx),
           (OUT, double, mass, RANK(2)));

static inline double mass_at(const gas *g, pith_index i, pith_index j)
{
    return PITH_AT(g->rho, i, j) * g->weight[i] * g->dx;
}

static inline void store_mass(gas g, pith_index i, pith_index j)
{
    PITH_AT(g.mass, i, j) = g.scale * mass_at(&g, i, j);
}

PITH_FOR_2D(weigh, i, j, (VIEWS, gas, g))
{
    store_mass(g, i, j);
}

PITH_FOR_2D(copy_density, i, j, (VIEWS, gas, from), (VALUE, double, more), (VIEWS, gas, to))
{
    PITH_AT(to.rho, i, j) = PITH_AT(from.rho, i, j) + more + to.dx;
}

PITH_REDUCE_TEAMS(total_mass, team, (VIEWS, gas, g), (SUM, double, total))
{
    double row;
    PITH_TEAM_SUM(team, double, row, j, PITH_EXTENT(g.rho, 1))
        row += mass_at(&g, pith_league_rank(team), j);
    PITH_TEAM_SINGLE(team)
        *total += row;
}

#define FIVE_INPUTS(p) \
    (IN, int32_t, p##0), (IN, int32_t, p##1), (IN, int32_t, p##2), (IN, int32_t, p##3), (IN, int32_t, p##4)
#define FIVE_DIGITS(p) (p##0 [i] + 2 * p##1 [i] + 4 * p##2 [i] + 8 * p##3 [i] + 16 * p##4 [i])
PITH_VIEWS(many, FIVE_INPUTS(a), FIVE_INPUTS(b), FIVE_INPUTS(c), FIVE_INPUTS(d), FIVE_INPUTS(e),
           FIVE_INPUTS(f));

static inline int64_t binary_number(const many *m, pith_index i)
{
    return FIVE_DIGITS(m->a) +
           32 * (FIVE_DIGITS(m->b) +
                 32 * (FIVE_DIGITS(m->c) +
                       32 * (FIVE_DIGITS(m->d) + 32 * (FIVE_DIGITS(m->e) + 32 * FIVE_DIGITS(m->f)))));
}

PITH_FOR(read_sixty_views, i, (VIEWS, many, low), (VIEWS, many, high), (OUT, int64_t, y))
{
    y[i] = binary_number(&low, i) | binary_number(&high, i) << 30;
}
