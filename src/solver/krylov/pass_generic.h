/* Each update also adds up what the next scalar step needs, in double precision. */

#if PITH_T_IS(PITH_WITH_COMPLEX)
#define PITH_WIDE pith_cf64
#define PITH_WIDEN(x) pith_make_cf64((x).re, (x).im)
#else
#define PITH_WIDE double
#define PITH_WIDEN(x) ((double)(x))
#endif
#define PITH_PRODUCT PITH_TYPED(pith_wide_product)
#define PITH_REAL_PRODUCT(x, y) pith_real(PITH_PRODUCT(x, y))

static inline PITH_WIDE PITH_PRODUCT(PITH_T x, PITH_T y)
{
    return pith_mul(pith_conj(PITH_WIDEN(x)), PITH_WIDEN(y));
}

/* ---- For every method ---- */

PITH_REDUCE(PITH_TYPED(pith_pass_dot), i, (SUM, PITH_WIDE, dot), (SUM, double, squares), (IN, PITH_T, x),
            (IN, PITH_T, y))
{
    *dot = pith_add(*dot, PITH_PRODUCT(x[i], y[i]));
    *squares += PITH_REAL_PRODUCT(x[i], x[i]);
}

PITH_FOR(PITH_TYPED(pith_pass_scale), i, (IN, pith_cf64, factor), (INOUT, PITH_T, w))
{
    w[i] = pith_mul(PITH_NARROWED(factor[0]), w[i]);
}

PITH_REDUCE(PITH_TYPED(pith_pass_subtract), i, (SUM, double, squares), (IN, pith_cf64, factor),
            (IN, PITH_T, v), (INOUT, PITH_T, w))
{
    const PITH_T rest = pith_sub(w[i], pith_mul(PITH_NARROWED(factor[0]), v[i]));
    w[i] = rest;
    *squares += PITH_REAL_PRODUCT(rest, rest);
}

PITH_REDUCE(PITH_TYPED(pith_pass_project), i, (SUM, PITH_WIDE, dot), (SUM, double, squares),
            (IN, pith_cf64, factor), (IN, PITH_T, v), (INOUT, PITH_T, w), (IN, PITH_T, onto))
{
    const PITH_T rest = pith_sub(w[i], pith_mul(PITH_NARROWED(factor[0]), v[i]));
    w[i] = rest;
    *dot = pith_add(*dot, PITH_PRODUCT(onto[i], rest));
    *squares += PITH_REAL_PRODUCT(rest, rest);
}

/* ---- CG ---- */

/* With a diagonal preconditioner only z = r / diagonal is stored, which saves reading and writing r. */
PITH_REDUCE(PITH_TYPED(pith_pass_cg_jacobi), i, (SUM, double, dot), (SUM, double, squares),
            (IN, pith_cycle, cycle), (IN, PITH_T, diagonal), (IN, PITH_T, q), (INOUT, PITH_T, z))
{
    const PITH_T rest = pith_sub(z[i], pith_div(pith_scale(q[i], cycle->alpha.re), diagonal[i]));
    const PITH_T r = pith_mul(diagonal[i], rest);
    z[i] = rest;
    *dot += PITH_REAL_PRODUCT(r, rest);
    *squares += PITH_REAL_PRODUCT(r, r);
}

/* x moves here, where p is read anyway. */
PITH_FOR(PITH_TYPED(pith_pass_cg_turn), i, (IN, pith_cycle, cycle), (IN, PITH_T, z), (INOUT, PITH_T, p),
         (INOUT, PITH_T, x))
{
    const double along = cycle->along_direction.re, beta = cycle->beta.re;
    if (!cycle->moving)
        return;
    const PITH_T direction = p[i], preconditioned = z[i];
    x[i] = pith_add(x[i], pith_scale(direction, along));
    p[i] = pith_add(preconditioned, pith_scale(direction, beta));
}

/* ---- MINRES ---- */

/* The new direction replaces the `older` of the last two, and v becomes the next of Lanczos's vectors. */
PITH_FOR(PITH_TYPED(pith_pass_minres_turn), i, (IN, pith_cycle, cycle), (IN, PITH_T, z), (INOUT, PITH_T, v),
         (INOUT, PITH_T, older), (IN, PITH_T, newer), (INOUT, PITH_T, x))
{
    const pith_lanczos l = cycle->lanczos;
    const double along = cycle->along_direction.re;
    if (cycle->moving) {
        const PITH_T rest =
            pith_sub(pith_sub(v[i], pith_scale(older[i], l.of_older)), pith_scale(newer[i], l.of_newer));
        older[i] = pith_scale(rest, l.per_diagonal);
        x[i] = pith_add(x[i], pith_scale(older[i], along));
    }
    v[i] = pith_scale(z[i], l.per_beta);
}

/* ---- BiCGStab ---- */

PITH_FOR(PITH_TYPED(pith_pass_noise), i, (VALUE, pith_index, first), (VALUE, uint32_t, stream),
         (OUT, PITH_T, v))
{
    v[i] = PITH_FROM_REAL(pith_noise(first + i, stream));
}

PITH_FOR(PITH_TYPED(pith_pass_bicgstab_move), i, (IN, pith_cycle, cycle), (IN, PITH_T, p), (IN, PITH_T, s),
         (INOUT, PITH_T, x))
{
    const PITH_T along_p = PITH_NARROWED(cycle->along_direction),
                 along_s = PITH_NARROWED(cycle->along_residual);
    if (cycle->moving)
        x[i] = pith_add(x[i], pith_add(pith_mul(along_p, p[i]), pith_mul(along_s, s[i])));
}

PITH_FOR(PITH_TYPED(pith_pass_bicgstab_turn), i, (IN, pith_cycle, cycle), (IN, PITH_T, r), (IN, PITH_T, v),
         (INOUT, PITH_T, p))
{
    const PITH_T kept = pith_sub(p[i], pith_mul(PITH_NARROWED(cycle->omega), v[i]));
    p[i] = pith_add(r[i], pith_mul(PITH_NARROWED(cycle->beta), kept));
}

#undef PITH_WIDE
#undef PITH_WIDEN
#undef PITH_PRODUCT
#undef PITH_REAL_PRODUCT
