/* Each pattern over one scalar type, with products that a compiler would like to fuse with sums. */
PITH_FOR(PITH_TYPED(arithmetic), i, (OUT, PITH_T, z), (IN, PITH_T, x), (IN, PITH_T, y))
{
    const PITH_T product = pith_add(pith_mul(x[i], y[i]), pith_scale(x[i], pith_abs(y[i])));
    z[i] = pith_sub(product, pith_div(x[i], y[i]));
}

PITH_REDUCE(PITH_TYPED(sum), i, (SUM, PITH_T, total), (IN, PITH_T, x), (IN, PITH_T, y))
{
    *total = pith_add(*total, pith_mul(x[i], y[i]));
}

/* The factors are near 1, so that the product stays finite. */
PITH_REDUCE(PITH_TYPED(product), i, (PRODUCT, PITH_T, total), (IN, PITH_T, x), (IN, PITH_T, y))
{
    const PITH_T one = pith_div(y[i], y[i]);
    *total = pith_mul(*total, pith_add(one, pith_scale(x[i], (PITH_T_REAL)1 / 1024)));
}

PITH_REDUCE_2D(PITH_TYPED(sum_2d), i, j, (SUM, PITH_T, total), (IN, PITH_T, x), (IN, PITH_T, y))
{
    *total = pith_add(*total, pith_mul(x[i], y[j]));
}

PITH_REDUCE_TEAMS(PITH_TYPED(sum_teams), team, (SUM, PITH_T, total), (IN, PITH_T, x), (IN, PITH_T, y))
{
    const pith_index i = pith_league_rank(team);
    PITH_TEAM_SINGLE(team)
        *total = pith_add(*total, pith_mul(x[i], y[i]));
}
