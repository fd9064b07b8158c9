#include <pith/kernel.h>

/* The index of dimension d starts from d - 2. */
PITH_FOR_4D(visit_4d, i, j, k, l, (INOUT, double, x, RANK(4)))
{
    PITH_AT(x, i + 2, j + 1, k, l - 1) *= 2;
}

PITH_FOR_5D(visit_5d, i, j, k, l, m, (INOUT, double, x, RANK(5)))
{
    PITH_AT(x, i + 2, j + 1, k, l - 1, m - 2) *= 2;
}

PITH_FOR_6D(visit_6d, i, j, k, l, m, n, (INOUT, double, x, RANK(6)))
{
    PITH_AT(x, i + 2, j + 1, k, l - 1, m - 2, n - 3) *= 2;
}

PITH_REDUCE_4D(sum_4d, i, j, k, l, (SUM, double, sum), (IN, double, x, RANK(4)))
{
    *sum += PITH_AT(x, i + 2, j + 1, k, l - 1);
}

PITH_REDUCE_5D(sum_5d, i, j, k, l, m, (SUM, double, sum), (IN, double, x, RANK(5)))
{
    *sum += PITH_AT(x, i + 2, j + 1, k, l - 1, m - 2);
}

PITH_REDUCE_6D(sum_6d, i, j, k, l, m, n, (SUM, double, sum), (IN, double, x, RANK(6)))
{
    *sum += PITH_AT(x, i + 2, j + 1, k, l - 1, m - 2, n - 3);
}
