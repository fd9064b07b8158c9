PITH_FOR(PITH_TYPED(rotate), i, (IN, PITH_T, x), (IN, PITH_T, y), (INOUT, PITH_T, z))
{
    z[2 * i] = y[2 * i] * x[2 * i] - y[2 * i + 1] * x[2 * i + 1];
    z[2 * i + 1] = y[2 * i] * x[2 * i + 1] + y[2 * i + 1] * x[2 * i];
}

PITH_FOR(PITH_TYPED(less_and_more), i, (IN, PITH_T, x), (IN, PITH_T, y), (INOUT, PITH_T, z))
{
    z[2 * i] = x[2 * i] * y[2 * i] - z[2 * i];
    z[2 * i + 1] = x[2 * i + 1] * y[2 * i + 1] + z[2 * i + 1];
}

PITH_FOR(PITH_TYPED(more_and_less), i, (IN, PITH_T, x), (IN, PITH_T, y), (INOUT, PITH_T, z))
{
    z[2 * i] = z[2 * i] * x[2 * i] + y[2 * i];
    z[2 * i + 1] = z[2 * i + 1] * x[2 * i + 1] - y[2 * i + 1];
}

PITH_FOR(PITH_TYPED(where_positive), i, (IN, PITH_T, x), (IN, PITH_T, y), (INOUT, PITH_T, z))
{
    const PITH_T even = z[2 * i], odd = z[2 * i + 1];
    const PITH_T less = x[2 * i] * y[2 * i] - even, more = x[2 * i + 1] * y[2 * i + 1] + odd;
    z[2 * i] = even > 0 ? less : even;
    z[2 * i + 1] = odd > 0 ? more : odd;
}

/* A double's literal, which one of gcc's flags would make a float. */
PITH_FOR(PITH_TYPED(tenths), i, (IN, PITH_T, x), (IN, PITH_T, y), (INOUT, PITH_T, z))
{
    z[i] = (PITH_T)(x[i] * 0.1 + y[i] / 3 + z[i]);
}
