PITH_REDUCE(PITH_TYPED(pith_first_zero), i, (MIN, pith_index, first), (IN, PITH_T, diagonal))
{
    if (pith_real(diagonal[i]) == 0 && pith_imag(diagonal[i]) == 0)
        *first = pith_min(*first, i);
}

PITH_FOR(PITH_TYPED(pith_jacobi), i, (IN, PITH_T, diagonal), (IN, PITH_T, r), (OUT, PITH_T, z))
{
    z[i] = pith_div(r[i], diagonal[i]);
}
