/* Uniform and normal draws of one real type. A device's own log, sin and cos would give other bits on each,
 * so these use series. Every product that is then added is exact or an explicit fma, so contraction changes
 * nothing. */

#define PITH_PRIVATE_(name) PITH_PASTE_(PITH_TYPED(name), _)
#define PITH_HALVED_(times) (1 / (PITH_T)((int64_t)1 << (times))) /* C++11 has no hexadecimal reals */

#if PITH_T_IS(PITH_WITH_F32)
#define PITH_DRAWS_ 4
#define PITH_FMA_ fmaf
#define PITH_SQRT_ sqrtf

/* The top 24 bits of a block's draw number `part`. */
PITH_FUNCTION float pith_uniform_f32_(pith_random_block bits, uint64_t part)
{
    return (float)(int32_t)(pith_random_word_(bits, part) >> 8) * PITH_HALVED_(24);
}

/* On (0, 1], and from the top 31 bits, which takes the normal's tails out to 6.6. */
PITH_FUNCTION float pith_positive_f32_(pith_random_block bits, uint64_t part)
{
    return fmaf((float)(int32_t)(pith_random_word_(bits, part) >> 1), PITH_HALVED_(31), PITH_HALVED_(32));
}

/* A positive x is the result times 2 to the `exponent`, and the result is within a factor of sqrt(2) of 1. */
PITH_FUNCTION float pith_split_f32_(float x, int32_t *exponent)
{
    const uint32_t field = (pith_f32_bits(x) + 0x004AFB0DU) >> 23;
    *exponent = (int32_t)field - 127;
    return pith_f32_from_bits(pith_f32_bits(x) - ((field - 127) << 23));
}
#else
#define PITH_DRAWS_ 2
#define PITH_FMA_ fma
#define PITH_SQRT_ sqrt

/* The top 53 bits, in two signed halves, which every instruction set converts a vector at a time. */
PITH_FUNCTION double pith_uniform_f64_(pith_random_block bits, uint64_t part)
{
    const uint32_t low = pith_random_word_(bits, 2 * part), high = pith_random_word_(bits, 2 * part + 1);
    return (double)(int32_t)(high >> 1) * PITH_HALVED_(31) +
           (double)(int32_t)((high & 1) << 21 | low >> 11) * PITH_HALVED_(53);
}

PITH_FUNCTION double pith_positive_f64_(pith_random_block bits, uint64_t part)
{
    return pith_uniform_f64_(bits, part) + PITH_HALVED_(53);
}

PITH_FUNCTION double pith_split_f64_(double x, int32_t *exponent)
{
    const uint64_t field = (pith_f64_bits(x) + 0x00095F619980C433U) >> 52;
    *exponent = (int32_t)field - 1023;
    return pith_f64_from_bits(pith_f64_bits(x) - ((field - 1023) << 52));
}
#endif

/* Five terms of a series, and `rest` for those after them. A loop here would keep gcc from vectorising. */
PITH_FUNCTION PITH_T PITH_PRIVATE_(pith_terms)(int row, int first, PITH_T square, PITH_T rest)
{
    rest = PITH_FMA_(rest, square, (PITH_T)pith_random_series_[row][first + 4]);
    rest = PITH_FMA_(rest, square, (PITH_T)pith_random_series_[row][first + 3]);
    rest = PITH_FMA_(rest, square, (PITH_T)pith_random_series_[row][first + 2]);
    rest = PITH_FMA_(rest, square, (PITH_T)pith_random_series_[row][first + 1]);
    return PITH_FMA_(rest, square, (PITH_T)pith_random_series_[row][first]);
}

PITH_FUNCTION PITH_T PITH_PRIVATE_(pith_series)(int row, PITH_T x)
{
    const PITH_T rest = PITH_T_IS(PITH_WITH_F64) ? PITH_PRIVATE_(pith_terms)(row, 5, x * x, 0) : 0;
    return PITH_PRIVATE_(pith_terms)(row, 0, x * x, rest);
}

/* Box and Muller's method: two neighbouring draws are the cosine and the sine part of one radius and angle.
 */
PITH_FUNCTION PITH_T PITH_PRIVATE_(pith_normal)(pith_random_block bits, uint64_t part)
{
    int32_t exponent;
    const PITH_T near_one =
        PITH_PRIVATE_(pith_split)(PITH_PRIVATE_(pith_positive)(bits, part & 2), &exponent);
    const PITH_T ratio = (1 - near_one) / (1 + near_one), two_logs_of_two = (PITH_T)1.38629436111989061883;
    const PITH_T radius = PITH_SQRT_(
        PITH_FMA_((PITH_T)-exponent, two_logs_of_two, 4 * ratio * PITH_PRIVATE_(pith_series)(0, ratio)));

    /* The angle is a whole number of quarter turns and a rest. The sine is the cosine of a quarter turn less.
     */
    const PITH_T quarters = 4 * PITH_PRIVATE_(pith_uniform)(bits, part | 1);
    const int32_t whole = (int32_t)(2 * quarters + 1) / 2, quadrant = whole + (part & 1 ? 3 : 0);
    const PITH_T rest = (quarters - (PITH_T)whole) * (PITH_T)(PITH_PI / 2);
    const PITH_T sine = rest * PITH_PRIVATE_(pith_series)(1, rest),
                 cosine = PITH_PRIVATE_(pith_series)(2, rest);
    const PITH_T normal = radius * (quadrant & 1 ? sine : cosine);
    return (quadrant + 1) & 2 ? -normal : normal;
}

PITH_FUNCTION PITH_T PITH_TYPED(pith_random_uniform)(uint64_t seed, uint64_t stream, uint64_t draw)
{
    return PITH_PRIVATE_(pith_uniform)(pith_philox(seed, stream, draw / PITH_DRAWS_), draw % PITH_DRAWS_);
}

PITH_FUNCTION PITH_T PITH_TYPED(pith_random_normal)(uint64_t seed, uint64_t stream, uint64_t draw)
{
    return PITH_PRIVATE_(pith_normal)(pith_philox(seed, stream, draw / PITH_DRAWS_), draw % PITH_DRAWS_);
}

#undef PITH_PRIVATE_
#undef PITH_HALVED_
#undef PITH_DRAWS_
#undef PITH_FMA_
#undef PITH_SQRT_
