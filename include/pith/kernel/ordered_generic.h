/* Sums, products and extremes of one integer or real type, with the identities of their reducers. An
 * identity's argument only carries the type. */

#if PITH_T_IS(PITH_WITH_REALS)
#define PITH_WRAPPING_ PITH_T
#define PITH_IS_NAN_(x) ((x) != (x))
#define PITH_HIGHEST_ INFINITY
#define PITH_LOWEST_ (-INFINITY)
#else
/* A partial sum may overflow where the total does not, so integers wrap. */
#define PITH_WRAPPING_ uint64_t
#define PITH_IS_NAN_(x) 0
#define PITH_SIGNED_ PITH_T_IS(PITH_WITH_I8 | PITH_WITH_I16 | PITH_WITH_I32 | PITH_WITH_I64)
#define PITH_HIGHEST_ (UINT64_MAX >> (64 - 8 * sizeof(PITH_T) + PITH_SIGNED_))
#define PITH_LOWEST_ (PITH_SIGNED_ ? ~PITH_HIGHEST_ : 0)
#endif

PITH_OVERLOADED_ PITH_T PITH_OVERLOAD_(pith_number)(PITH_UNUSED_ const PITH_T *type, int value)
{
    return (PITH_T)value;
}

PITH_OVERLOADED_ PITH_T PITH_OVERLOAD_(pith_extreme)(PITH_UNUSED_ const PITH_T *type, bool highest)
{
    return highest ? (PITH_T)PITH_HIGHEST_ : (PITH_T)PITH_LOWEST_;
}

PITH_OVERLOADED_ PITH_T PITH_OVERLOAD_(pith_add)(PITH_T a, PITH_T b)
{
    return (PITH_T)((PITH_WRAPPING_)a + (PITH_WRAPPING_)b);
}

PITH_OVERLOADED_ PITH_T PITH_OVERLOAD_(pith_mul)(PITH_T a, PITH_T b)
{
    return (PITH_T)((PITH_WRAPPING_)a * (PITH_WRAPPING_)b);
}

PITH_OVERLOADED_ PITH_T PITH_OVERLOAD_(pith_min)(PITH_T a, PITH_T b)
{
    return (PITH_T)(((b < a) | PITH_IS_NAN_(a)) ? b : a);
}

PITH_OVERLOADED_ PITH_T PITH_OVERLOAD_(pith_max)(PITH_T a, PITH_T b)
{
    return (PITH_T)(((b > a) | PITH_IS_NAN_(a)) ? b : a);
}

#if PITH_T_IS(PITH_WITH_I8 | PITH_WITH_I16 | PITH_WITH_I32 | PITH_WITH_I64)
/* The lowest value wraps to itself. */
PITH_OVERLOADED_ PITH_T PITH_OVERLOAD_(pith_abs)(PITH_T a)
{
    return (PITH_T)(a < 0 ? 0 - (PITH_WRAPPING_)a : (PITH_WRAPPING_)a);
}
#endif

#if !PITH_T_IS(PITH_WITH_I8 | PITH_WITH_U8 | PITH_WITH_I16 | PITH_WITH_U16)
#define PITH_LOC_ PITH_TYPED(pith_loc)

/* While a reduction runs, "not found" is the highest index, which loses every tie. It cannot be -1 yet,
 * because a range may hold negative indices. */
PITH_OVERLOADED_ PITH_LOC_ PITH_OVERLOAD_(pith_nowhere)(PITH_UNUSED_ const PITH_LOC_ *type, bool highest)
{
    PITH_LOC_ nowhere = {highest ? (PITH_T)PITH_HIGHEST_ : (PITH_T)PITH_LOWEST_, PITH_INDEX_MAX};
    return nowhere;
}

PITH_OVERLOADED_ PITH_LOC_ PITH_OVERLOAD_(pith_found)(PITH_LOC_ best)
{
    best.index = best.index == PITH_INDEX_MAX ? -1 : best.index;
    return best;
}

PITH_OVERLOADED_ PITH_LOC_ PITH_OVERLOAD_(pith_minloc)(PITH_LOC_ best, PITH_T value, pith_index index)
{
    const bool better = (value < best.value) | ((value == best.value) & (index < best.index));
    best.value = better ? value : best.value;
    best.index = better ? index : best.index;
    return best;
}

PITH_OVERLOADED_ PITH_LOC_ PITH_OVERLOAD_(pith_maxloc)(PITH_LOC_ best, PITH_T value, pith_index index)
{
    const bool better = (value > best.value) | ((value == best.value) & (index < best.index));
    best.value = better ? value : best.value;
    best.index = better ? index : best.index;
    return best;
}

#undef PITH_LOC_
#endif

#undef PITH_WRAPPING_
#undef PITH_IS_NAN_
#undef PITH_SIGNED_
#undef PITH_HIGHEST_
#undef PITH_LOWEST_
