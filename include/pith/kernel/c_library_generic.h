/* The part of <math.h> that the build step reads as helpers, for one real type. */

#if PITH_T_IS(PITH_WITH_F32)
#define PITH_C_(name) name##f
#define PITH_OWN_(name) pith_##name##f_
#define PITH_LIMIT_(name) FLT_##name
#else
#define PITH_C_(name) name
#define PITH_OWN_(name) pith_##name##_
#define PITH_LIMIT_(name) DBL_##name
#endif
#define PITH_SIZE_(x) PITH_C_(fabs)(x)

/* clang-format off */
PITH_FUNCTION int PITH_OVERLOAD_(pith_isnan)(PITH_T x) { return x != x; }
PITH_FUNCTION int PITH_OVERLOAD_(pith_isinf)(PITH_T x) { return PITH_SIZE_(x) > PITH_LIMIT_(MAX); }
PITH_FUNCTION int PITH_OVERLOAD_(pith_isinf_sign)(PITH_T x) { return (x > PITH_LIMIT_(MAX)) - (x < -PITH_LIMIT_(MAX)); }
PITH_FUNCTION int PITH_OVERLOAD_(pith_isfinite)(PITH_T x) { return PITH_SIZE_(x) <= PITH_LIMIT_(MAX); }
PITH_FUNCTION int PITH_OVERLOAD_(pith_isnormal)(PITH_T x) { return PITH_SIZE_(x) >= PITH_LIMIT_(MIN) && PITH_SIZE_(x) <= PITH_LIMIT_(MAX); }
PITH_FUNCTION int PITH_OVERLOAD_(pith_signbit)(PITH_T x) { return (int)(PITH_PASTE_(PITH_TYPED(pith), _bits)(x) >> (8 * sizeof x - 1)); }

PITH_FUNCTION int PITH_OVERLOAD_(pith_isgreater)(PITH_T x, PITH_T y) { return x > y; }
PITH_FUNCTION int PITH_OVERLOAD_(pith_isgreaterequal)(PITH_T x, PITH_T y) { return x >= y; }
PITH_FUNCTION int PITH_OVERLOAD_(pith_isless)(PITH_T x, PITH_T y) { return x < y; }
PITH_FUNCTION int PITH_OVERLOAD_(pith_islessequal)(PITH_T x, PITH_T y) { return x <= y; }
PITH_FUNCTION int PITH_OVERLOAD_(pith_islessgreater)(PITH_T x, PITH_T y) { return x < y || x > y; }
PITH_FUNCTION int PITH_OVERLOAD_(pith_isunordered)(PITH_T x, PITH_T y) { return x != x || y != y; }

PITH_FUNCTION PITH_T PITH_OWN_(nearbyint)(PITH_T x) { return PITH_C_(rint)(x); }
PITH_FUNCTION PITH_T PITH_OWN_(scalbn)(PITH_T x, int n) { return PITH_C_(ldexp)(x, n); }
PITH_FUNCTION long PITH_OWN_(lrint)(PITH_T x) { return (long)PITH_C_(rint)(x); }
PITH_FUNCTION long PITH_OWN_(lround)(PITH_T x) { return (long)PITH_C_(round)(x); }
PITH_FUNCTION long long PITH_OWN_(llrint)(PITH_T x) { return (long)PITH_C_(rint)(x); }
PITH_FUNCTION long long PITH_OWN_(llround)(PITH_T x) { return (long)PITH_C_(round)(x); }
/* clang-format on */

PITH_FUNCTION int PITH_OVERLOAD_(pith_fpclassify)(int nan, int infinite, int normal, int subnormal, int zero,
                                                  PITH_T x)
{
    return x != x                              ? nan
           : PITH_SIZE_(x) > PITH_LIMIT_(MAX)  ? infinite
           : PITH_SIZE_(x) >= PITH_LIMIT_(MIN) ? normal
           : x != 0                            ? subnormal
                                               : zero;
}

PITH_FUNCTION int PITH_OWN_(ilogb)(PITH_T x)
{
    return x != x                             ? FP_ILOGBNAN
           : x == 0                           ? FP_ILOGB0
           : PITH_SIZE_(x) > PITH_LIMIT_(MAX) ? INT_MAX
                                              : (int)PITH_C_(logb)(x);
}

PITH_FUNCTION PITH_T PITH_OWN_(frexp)(PITH_T x, int *exponent)
{
    const int found = x != 0 && PITH_SIZE_(x) <= PITH_LIMIT_(MAX) ? (int)PITH_C_(logb)(x) + 1 : 0;
    *exponent = found;
    return PITH_C_(ldexp)(x, -found);
}

PITH_FUNCTION PITH_T PITH_OWN_(modf)(PITH_T x, PITH_T *whole)
{
    const PITH_T found = PITH_C_(trunc)(x);
    *whole = found;
    return PITH_C_(copysign)(PITH_SIZE_(x) > PITH_LIMIT_(MAX) ? 0 : x - found, x);
}

/* The build step sees these tests, so that a CPU's vectors can leave the far arguments out of their loop. */
/* clang-format off */
#define PITH_IN_PARTS_(name, test, parameters, arguments)                                        \
    PITH_T PITH_OWN_(name##_near) parameters;                                                    \
    PITH_T PITH_OWN_(name##_far) parameters;                                                     \
    PITH_FUNCTION PITH_T PITH_OWN_(name) parameters                                              \
    {                                                                                            \
        PITH_T pith_result = PITH_OWN_(name##_near) arguments;                                   \
        if (PITH_OWN_(test) arguments)                                                           \
            pith_result = PITH_OWN_(name##_far) arguments;                                       \
        return pith_result;                                                                      \
    }
#define PITH_OF_ANGLE_(name) PITH_IN_PARTS_(name, is_far_angle, (PITH_T pith_x), (pith_x))
#define PITH_OF_QUOTIENT_(name) PITH_IN_PARTS_(name, is_far_quotient, (PITH_T pith_x, PITH_T pith_y), (pith_x, pith_y))
int PITH_OWN_(is_far_angle)(PITH_T);
int PITH_OWN_(is_far_quotient)(PITH_T, PITH_T);
PITH_ANGLE_MATH_(PITH_OF_ANGLE_)
PITH_QUOTIENT_MATH_(PITH_OF_QUOTIENT_)
/* clang-format on */

#undef PITH_C_
#undef PITH_OWN_
#undef PITH_LIMIT_
#undef PITH_SIZE_
