#include <pith/kernel.h>

/* ---- Links of random chains, over fields of `columns` columns. Each mixes its inputs, so that a wrong order
 * shows. ---- */

PITH_FOR_2D(shift, i, j, (VALUE, int, down), (VALUE, int, across), (VALUE, float, dt),
            (IN, float, from, RANK(2)), (INOUT, float, to, RANK(2)))
{
    PITH_AT(to, i, j) = 0.5F * PITH_AT(to, i, j) + dt * PITH_AT(from, i + down, j + across);
}

PITH_FOR_2D(blur, i, j, (VALUE, int, columns), (IN, float, from), (OUT, float, to))
{
    const int at = (int)(i * columns + j);
    float sum = from[at - 1] - from[at + 1];
    for (int k = -2; k <= 2; ++k)
        sum += 0.125F * from[(i + k) * columns + j];
    to[at] = sum;
}

PITH_FOR(flat, k, (VALUE, pith_index, offset), (IN, float, from), (INOUT, float, to))
{
    to[k] = 0.75F * from[k + offset] - 0.25F * to[k];
}

PITH_FOR(mirror, k, (VALUE, pith_index, count), (IN, float, from), (OUT, float, to))
{
    to[k] = from[count - 1 - k];
}

PITH_FOR(halves, k, (VALUE, pith_index, half), (IN, float, from), (INOUT, float, to))
{
    for (int part = 0; part < 2; ++part)
        to[part * half + k] += 0.5F * from[(1 - part) * half + k];
}

PITH_FOR_2D(wrap, i, j, (IN, float, from, RANK(2)), (OUT, float, to, RANK(2)))
{
    PITH_AT(to, i, j) = PITH_AT(from, (i + 1) % PITH_EXTENT(from, 0), j);
}

PITH_FOR_2D(guarded, i, j, (IN, float, from, RANK(2)), (INOUT, float, to, RANK(2)))
{
    if (i >= 3 && PITH_AT(from, i, j) > 0)
        PITH_AT(to, i, j) -= 0.5F * PITH_AT(from, i - 3, j);
}

PITH_FOR(top_and_bottom, j, (INOUT, float, field, RANK(2)))
{
    PITH_AT(field, 0, j) = PITH_AT(field, PITH_EXTENT(field, 0) - 2, j);
    PITH_AT(field, PITH_EXTENT(field, 0) - 1, j) = PITH_AT(field, 1, j);
}

PITH_FOR(sides, i, (INOUT, float, field, RANK(2)))
{
    PITH_AT(field, i, 0) = PITH_AT(field, i, PITH_EXTENT(field, 1) - 2);
}

PITH_REDUCE_2D(total, i, j, (SUM, float, sum), (IN, float, from, RANK(2)))
{
    *sum += PITH_AT(from, i, j);
}

PITH_FOR(nudge, k, (IN, float, sum), (INOUT, float, to))
{
    to[k] += *sum / (1 + fabsf(*sum));
}

PITH_SCAN(running, k, last, (SUM, float, sum), (IN, float, from), (OUT, float, to))
{
    if (last)
        to[k] = *sum / (1 + fabsf(*sum));
    *sum += from[k];
}

PITH_FOR(spread, k, (IN, float, from), (SCATTER, float, to))
{
    to[k * 7 % 100] += 0.001F * from[k];
}

/* ---- Others ---- */

PITH_VIEWS(motion, (INOUT, double, x), (VALUE, double, dt));

PITH_FOR(drift, k, (VIEWS, motion, m), (FIXED, int, speed))
{
    m.x[k] += m.dt * speed;
}

PITH_FOR(stay_below, k, (VALUE, double, limit), (IN, double, x))
{
    PITH_ASSERT(x[k] < limit);
}
