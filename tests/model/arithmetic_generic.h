PITH_FOR(PITH_TYPED(arithmetic), i, (VALUE, PITH_T, a), (VALUE, PITH_T, b), (OUT, PITH_T, out),
         (OUT, PITH_T_REAL, parts))
{
    out[0] = pith_add(a, b);
    out[1] = pith_sub(a, b);
    out[2] = pith_mul(a, b);
    out[3] = pith_div(a, b);
    out[4] = pith_neg(pith_conj(a));
    out[5] = pith_scale(a, 2);
    parts[0] = pith_abs(b);
    parts[1] = pith_real(a);
    parts[2] = pith_imag(a);
    parts[3] = PITH_T_IS(PITH_WITH_COMPLEX);
}
