/* ---- Probing A with vectors that have no structure ---- */

/* It is small enough not to overflow, and if `is_even` it shrinks where the rows are large. */
PITH_FOR(PITH_TYPED(pith_make_probe), i, (VALUE, pith_index, first), (VALUE, uint32_t, stream),
         (VALUE, bool, is_even), (IN, double, row_sizes), (OUT, PITH_T, probe))
{
    const double size = is_even && row_sizes[i] > 0 ? row_sizes[i] : 1;
    probe[i] = PITH_FROM_REAL(pith_noise(first + i, stream) * 0x1p-8 / sqrt(size));
}

/* A row's size is the larger of its products with two probes. `exponents` are of the `rows` that are not
 * zero. */
PITH_REDUCE(PITH_TYPED(pith_size_rows), i, (SUM, int64_t, exponents), (SUM, int64_t, rows),
            (IN, PITH_T, first), (IN, PITH_T, second), (OUT, double, row_sizes))
{
    const double size =
        pith_min(0x1p8 * pith_max(PITH_MAGNITUDE(first[i]), PITH_MAGNITUDE(second[i])), DBL_MAX);
    row_sizes[i] = size;
    *exponents += size > 0 ? (int64_t)(pith_f64_bits(size) >> 52) - 1023 : 0;
    *rows += size > 0;
}

PITH_REDUCE(PITH_TYPED(pith_count_signs), i, (SUM, int64_t, positive), (SUM, int64_t, negative),
            (IN, PITH_T, diagonal))
{
    *positive += pith_real(diagonal[i]) > 0;
    *negative += pith_real(diagonal[i]) < 0;
}

/* Of a real u and any y: the two parts of their product, and the squares of its terms. */
PITH_REDUCE(PITH_TYPED(pith_pair_probes), i, (SUM, double, sums, ELEMENTS(3)), (IN, PITH_T, u),
            (IN, PITH_T, y))
{
    const double re = (double)pith_real(u[i]) * pith_real(y[i]),
                 im = (double)pith_real(u[i]) * pith_imag(y[i]);
    sums[0] += re;
    sums[1] += im;
    sums[2] += re * re + im * im;
}

/* ---- The true residual. `product` is A x ---- */

PITH_REDUCE(PITH_TYPED(pith_largest_element), i, (MAX, double, largest), (IN, PITH_T, v))
{
    const double size = pith_max(fabs((double)pith_real(v[i])), fabs((double)pith_imag(v[i])));
    *largest = pith_max(*largest, isnan(pith_real(v[i])) || isnan(pith_imag(v[i])) ? INFINITY : size);
}

static inline double PITH_TYPED(pith_square_in)(double per_unit, PITH_T x)
{
    const double re = per_unit * pith_real(x), im = per_unit * pith_imag(x);
    return re * re + im * im;
}

/* No iteration can improve such a row, and if it is a large one its residual would drown the others'. */
static inline bool PITH_TYPED(pith_is_rounding)(PITH_T rest, PITH_T b, double epsilon)
{
    return PITH_MAGNITUDE(rest) <= 2 * epsilon * PITH_MAGNITUDE(b);
}

PITH_REDUCE(PITH_TYPED(pith_measure_residual), i, (SUM, double, sums, ELEMENTS(PITH_RESIDUAL_SUMS)),
            (VALUE, pith_units, units), (IN, double, row_sizes), (IN, PITH_T, b), (IN, PITH_T, x),
            (IN, PITH_T, product))
{
    const PITH_T rest = pith_sub(b[i], product[i]);
    const double weight = row_sizes[i] > 0 ? pith_max(pith_min(units.row / row_sizes[i], 1e75), 1e-75) : 1;
    const double of_b = PITH_TYPED(pith_square_in)(units.per_b, b[i]),
                 of_r = PITH_TYPED(pith_square_in)(units.per_b, rest);
    const double noise = units.epsilon * units.per_b * (row_sizes[i] * PITH_MAGNITUDE(x[i]));
    sums[PITH_OF_B] += of_b;
    sums[PITH_OF_R] += of_r;
    sums[PITH_OF_EVEN_B] += weight * weight * of_b;
    sums[PITH_OF_EVEN_R] += weight * weight * of_r;
    sums[PITH_OF_KEPT_R] += PITH_TYPED(pith_is_rounding)(rest, b[i], units.epsilon) ? 0 : of_r;
    sums[PITH_OF_NOISE] += noise * noise;
}

/* Replaces the product with the residual that a cycle starts from. */
PITH_REDUCE(PITH_TYPED(pith_start_residual), i, (SUM, double, squares), (VALUE, double, per_unit),
            (VALUE, double, epsilon), (IN, PITH_T, b), (INOUT, PITH_T, r))
{
    const PITH_T rest = pith_sub(b[i], r[i]);
    r[i] = PITH_TYPED(pith_is_rounding)(rest, b[i], epsilon) ? PITH_FROM_REAL(0) : pith_scale(rest, per_unit);
    *squares += PITH_TYPED(pith_square_in)(1, r[i]);
}
