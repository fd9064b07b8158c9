/* Given the inverse of the diagonal D: the squares of D^-1/2 A D^-1/2, or else the negative entries of D^-1
 * A. */
PITH_FOR(PITH_TYPED(pith_weigh_couplings), i, (VALUE, bool, squares), (IN, int64_t, offsets),
         (IN, int32_t, places), (IN, PITH_T, values), (IN, PITH_T, inverse), (IN, PITH_T, theirs),
         (OUT, float, weights))
{
    for (pith_index e = offsets[i]; e < offsets[i + 1]; ++e) {
        const PITH_T in_row = pith_mul(values[e], inverse[i]);
        weights[e] =
            (float)(squares ? PITH_MAGNITUDE(in_row) * PITH_MAGNITUDE(pith_mul(values[e], theirs[places[e]]))
                    : pith_real(in_row) < 0 ? PITH_MAGNITUDE(in_row)
                                            : 0);
    }
}
