#include "exact.h"

#include "functions.h"

#include <float.h>
#include <math.h>
#include <mpfr.h>

enum { BITS = 96 };

static void work_out(int place, bool is_float, mpfr_t z, mpfr_t x, mpfr_t y)
{
    static int (*const unary[FUNCTION_COUNT])(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t) = {
        [exp_place] = mpfr_exp,        [exp2_place] = mpfr_exp2,        [expm1_place] = mpfr_expm1,
        [log_place] = mpfr_log,        [log2_place] = mpfr_log2,        [log10_place] = mpfr_log10,
        [log1p_place] = mpfr_log1p,    [sin_place] = mpfr_sin,          [cos_place] = mpfr_cos,
        [tan_place] = mpfr_tan,        [cbrt_place] = mpfr_cbrt,        [asin_place] = mpfr_asin,
        [acos_place] = mpfr_acos,      [atan_place] = mpfr_atan,        [sinh_place] = mpfr_sinh,
        [cosh_place] = mpfr_cosh,      [tanh_place] = mpfr_tanh,        [asinh_place] = mpfr_asinh,
        [acosh_place] = mpfr_acosh,    [atanh_place] = mpfr_atanh,      [erf_place] = mpfr_erf,
        [erfc_place] = mpfr_erfc,      [tgamma_place] = mpfr_gamma,     [sqrt_place] = mpfr_sqrt,
        [ceil_place] = mpfr_rint_ceil, [floor_place] = mpfr_rint_floor, [trunc_place] = mpfr_rint_trunc,
        [rint_place] = mpfr_rint,      [round_place] = mpfr_rint_round, [fabs_place] = mpfr_abs};
    static int (*const binary[FUNCTION_COUNT])(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t) = {
        [pow_place] = mpfr_pow,  [atan2_place] = mpfr_atan2,       [hypot_place] = mpfr_hypot,
        [fdim_place] = mpfr_dim, [copysign_place] = mpfr_copysign, [fmin_place] = mpfr_min,
        [fmax_place] = mpfr_max, [fmod_place] = mpfr_fmod,         [remainder_place] = mpfr_remainder};
    const double a = mpfr_get_d(x, MPFR_RNDN), b = mpfr_get_d(y, MPFR_RNDN);
    if (unary[place])
        unary[place](z, x, MPFR_RNDN);
    else if (binary[place])
        binary[place](z, x, y, MPFR_RNDN);
    else if (place == lgamma_place)
        mpfr_lgamma(z, &(int){0}, x, MPFR_RNDN);
    else if (place == ldexp_place)
        mpfr_mul_2si(z, x, (long)b, MPFR_RNDN);
    else /* MPFR lacks these two, and the C library's are exact */
        mpfr_set_d(z,
                   place == logb_place ? logb(a)
                   : is_float          ? nextafterf((float)a, (float)b)
                                       : nextafter(a, b),
                   MPFR_RNDN);
}

double last_place(int place, bool is_float, double x, double exact)
{
    const double least = place == lgamma_place && x < 0 ? 0.5 : is_float ? FLT_MIN : DBL_MIN;
    return ldexp(is_float ? FLT_EPSILON : DBL_EPSILON,
                 ilogb(fmin(fmax(fabs(exact), least), is_float ? FLT_MAX : DBL_MAX)));
}

double error_of(int place, bool is_float, double x, double y, double z)
{
    MPFR_DECL_INIT(a, BITS);
    MPFR_DECL_INIT(b, BITS);
    MPFR_DECL_INIT(exact, BITS);
    mpfr_set_d(a, x, MPFR_RNDN);
    mpfr_set_d(b, y, MPFR_RNDN);
    mpfr_setsign(b, b, signbit(y), MPFR_RNDN); /* a NaN has lost its sign */
    work_out(place, is_float, exact, a, b);
    const double rounded = is_float ? mpfr_get_flt(exact, MPFR_RNDN) : mpfr_get_d(exact, MPFR_RNDN);
    if (isnan(rounded) || isnan(z))
        return isnan(rounded) && isnan(z) ? 0 : INFINITY;
    if (isinf(rounded) || isinf(z) || mpfr_zero_p(exact) || !signbit(z) != !signbit(rounded))
        return z == rounded && !signbit(z) == !signbit(rounded) ? 0 : INFINITY;
    const double unit = last_place(place, is_float, x, mpfr_get_d(exact, MPFR_RNDZ));
    mpfr_sub_d(exact, exact, z, MPFR_RNDN);
    mpfr_div_d(exact, exact, unit, MPFR_RNDN);
    return fabs(mpfr_get_d(exact, MPFR_RNDN));
}
