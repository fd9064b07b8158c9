/* Inverts the diagonal, apart from zeros, and starts the power method at a vector that suits the rows'
 * scales. */
PITH_FOR(PITH_TYPED(pith_begin_powers), i, (VALUE, pith_index, first), (INOUT, PITH_T, diagonal),
         (OUT, PITH_T, x))
{
    const double size = PITH_MAGNITUDE(diagonal[i]);
    x[i] = PITH_FROM_REAL(size > 0 ? pith_noise(first + i, 0) / sqrt(size) : 0);
    diagonal[i] = size > 0 ? pith_div(PITH_FROM_REAL(1), diagonal[i]) : PITH_FROM_REAL(0);
}

/* The squares are those of the new x, weighted by the diagonal. */
PITH_REDUCE(PITH_TYPED(pith_next_power), i, (SUM, double, squares), (IN, PITH_T, inverse),
            (IN, PITH_T, product), (OUT, PITH_T, x))
{
    x[i] = pith_mul(inverse[i], product[i]);
    *squares += PITH_MAGNITUDE(x[i]) * PITH_MAGNITUDE(product[i]);
}

/* A step of Jacobi's method with this weight. If it `begins`, x and its product are taken to be 0. */
PITH_FOR(PITH_TYPED(pith_relax), i, (VALUE, bool, begins), (VALUE, double, weight), (IN, PITH_T, inverse),
         (IN, PITH_T, b), (IN, PITH_T, product), (INOUT, PITH_T, x))
{
    if (begins)
        x[i] = pith_scale(pith_mul(inverse[i], b[i]), weight);
    else
        x[i] = pith_add(x[i], pith_scale(pith_mul(inverse[i], pith_sub(b[i], product[i])), weight));
}
