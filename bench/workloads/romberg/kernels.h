#include <pith/kernel.h>

PITH_FUSE_PRODUCTS;

static inline double integrand(double x)
{
    return exp(x) * pith_sinpi(x * (1 / PITH_PI));
}

/* Turns the trapezoid rules into the diagonal of Romberg's table, a column at a time, and returns its end. */
static inline double extrapolate(double *rules, int levels)
{
    double power = 1;
    for (int column = 1; column < levels; column++) {
        power *= 4;
        const double weight = 1 / (power - 1);
        for (int level = levels - 1; level >= column; level--)
            rules[level] += (rules[level] - rules[level - 1]) * weight;
    }
    return rules[levels - 1];
}

/* A team per piece. A level's new points are the midpoints of the previous level's panels, so no point has
 * to work out which level it belongs to. Only one member uses `rules`. */
PITH_REDUCE_TEAMS(romberg_pieces, team, (SUM, double, integral), (VALUE, double, a), (VALUE, double, width),
                  (VALUE, int, levels), (OUT, double, trapezoid), (OUT, double, partial),
                  (SCRATCH, double, rules))
{
    const pith_index piece = pith_league_rank(team);
    const double left = a + (double)piece * width;
    double panel = width;
    double samples = (integrand(left) + integrand(left + width)) / 2;
    for (int level = 0; level < levels; level++) {
        PITH_TEAM_SINGLE(team)
            trapezoid[piece * levels + level] = rules[level] = panel * samples;
        double midpoints;
        PITH_TEAM_SUM(team, double, midpoints, k, level + 1 < levels ? 1 << level : 0)
            midpoints += integrand(left + ((int)k + 0.5) * panel);
        samples += midpoints;
        panel /= 2;
    }
    PITH_TEAM_SINGLE(team) {
        partial[piece] = extrapolate(rules, levels);
        *integral += partial[piece];
    }
}
