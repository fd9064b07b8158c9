/* The sum of |x|^2, for a real or a complex PITH_T. */
PITH_REDUCE(PITH_TYPED(energy), i, (SUM, PITH_T_REAL, sum), (IN, PITH_T, x))
{
    *sum += pith_real(pith_mul(pith_conj(x[i]), x[i]));
}
