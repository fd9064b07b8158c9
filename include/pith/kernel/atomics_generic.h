/* The atomic functions of one type in one address space, over the target's operations on unsigned words. */
/* NOLINTBEGIN(readability-non-const-parameter): it does not see that the built-ins write */

#if PITH_T_IS(PITH_WITH_I32 | PITH_WITH_U32 | PITH_WITH_F32)
#define PITH_INT_ int
#define PITH_OPENCL_ATOMIC_(name, ...) atomic##name(__VA_ARGS__)
#define PITH_PTX_TYPE_ "f32"
#define PITH_PTX_REGISTER_ "f"
#else
#define PITH_INT_ PITH_LONG_
#define PITH_OPENCL_ATOMIC_(name, ...) pith_k_wide_atomic_(atom##name(__VA_ARGS__))
#define PITH_PTX_TYPE_ "f64"
#define PITH_PTX_REGISTER_ "d"
#endif

#define PITH_WORD_ unsigned PITH_INT_
#define PITH_WORD_AT_ ((PITH_SPACE_ PITH_WORD_ *)at)

#if PITH_T_IS(PITH_WITH_REALS)
#define PITH_TO_WORD_(x) ((PITH_WORD_)PITH_PASTE_(PITH_TYPED(pith), _bits)(x))
#define PITH_FROM_WORD_(word) PITH_PASTE_(PITH_TYPED(pith), _from_bits)(word)
#else
#define PITH_TO_WORD_(x) ((PITH_WORD_)(x))
#define PITH_FROM_WORD_(word) ((PITH_T)(word))
#endif

/* NVIDIA defines a volatile access to be a relaxed atomic one. It has the element's own type, or the compiler
 * could move it past the thread's plain accesses to that element. */
PITH_OVERLOADED_ PITH_T PITH_OVERLOAD_(pith_atomic_load)(PITH_SPACE_ PITH_T *at)
{
#ifdef PITH_ON_GPU_
    if (pith_k_nvidia_)
        return *(volatile PITH_SPACE_ PITH_T *)at;
#endif
    return PITH_FROM_WORD_(PITH_ATOMIC_LOAD_(PITH_WORD_AT_));
}

PITH_OVERLOADED_ void PITH_OVERLOAD_(pith_atomic_store)(PITH_SPACE_ PITH_T *at, PITH_T value)
{
#ifdef PITH_ON_GPU_
    if (pith_k_nvidia_) {
        *(volatile PITH_SPACE_ PITH_T *)at = value;
        return;
    }
#endif
    PITH_ATOMIC_STORE_(PITH_WORD_AT_, PITH_TO_WORD_(value));
}

PITH_OVERLOADED_ PITH_T PITH_OVERLOAD_(pith_atomic_exchange)(PITH_SPACE_ PITH_T *at, PITH_T value)
{
    return PITH_FROM_WORD_(PITH_ATOMIC_EXCHANGE_(PITH_WORD_AT_, PITH_TO_WORD_(value)));
}

PITH_OVERLOADED_ PITH_T PITH_OVERLOAD_(pith_atomic_compare_exchange)(PITH_SPACE_ PITH_T *at, PITH_T expected,
                                                                     PITH_T value)
{
    return PITH_FROM_WORD_(PITH_ATOMIC_SWAP_(PITH_WORD_AT_, PITH_TO_WORD_(expected), PITH_TO_WORD_(value)));
}

/* What no instruction does: adds `value` if `sense` is 0, else keeps the lower (-1) or the higher (1). */
PITH_OVERLOADED_ PITH_T PITH_OVERLOAD_(pith_atomic_retry)(PITH_SPACE_ PITH_T *at, PITH_T value, int sense)
{
    PITH_WORD_ seen = PITH_TO_WORD_(PITH_OVERLOAD_(pith_atomic_load)(at)), expected;
    do {
        const PITH_T old = PITH_FROM_WORD_(seen);
        const PITH_T next = sense < 0 ? pith_min(old, value) : sense > 0 ? pith_max(old, value) : old + value;
        expected = seen;
        if (PITH_TO_WORD_(next) != expected)
            seen = PITH_ATOMIC_SWAP_(PITH_WORD_AT_, expected, PITH_TO_WORD_(next));
    } while (seen != expected);
    return PITH_FROM_WORD_(seen);
}

#if PITH_T_IS(PITH_WITH_REALS) || !defined(PITH_ON_GPU_)
#define PITH_EXTREME_(name, Name, sense) PITH_OVERLOAD_(pith_atomic_retry)(at, value, sense)
#elif PITH_T_IS(PITH_WITH_I32 | PITH_WITH_I64)
#define PITH_EXTREME_(name, Name, sense) \
    PITH_ATOMIC_(name, Name, (PITH_SPACE_ PITH_INT_ *)at, (PITH_INT_)value)
#else
#define PITH_EXTREME_(name, Name, sense) PITH_ATOMIC_(name, Name, PITH_WORD_AT_, PITH_TO_WORD_(value))
#endif

PITH_OVERLOADED_ PITH_T PITH_OVERLOAD_(pith_atomic_min)(PITH_SPACE_ PITH_T *at, PITH_T value)
{
    return PITH_EXTREME_(_min, Min, -1);
}

PITH_OVERLOADED_ PITH_T PITH_OVERLOAD_(pith_atomic_max)(PITH_SPACE_ PITH_T *at, PITH_T value)
{
    return PITH_EXTREME_(_max, Max, 1);
}

#if PITH_T_IS(PITH_WITH_REALS)

PITH_OVERLOADED_ PITH_T PITH_OVERLOAD_(pith_atomic_add)(PITH_SPACE_ PITH_T *at, PITH_T value)
{
#ifdef PITH_ON_GPU_
    /* The instruction for floats flushes subnormal numbers. Beside a term above 2^-100 one would be rounded
     * away, and no sum can be one. */
    if (pith_k_nvidia_ && (PITH_T_IS(PITH_WITH_F64) || !(pith_abs(value) < 1e-30F))) {
        PITH_T old = 0;
        PITH_ATOMIC_REAL_ADD_(old, at, value);
        return old;
    }
#endif
    return PITH_OVERLOAD_(pith_atomic_retry)(at, value, 0);
}

#else

PITH_OVERLOADED_ PITH_T PITH_OVERLOAD_(pith_atomic_add)(PITH_SPACE_ PITH_T *at, PITH_T value)
{
    return PITH_FROM_WORD_(PITH_ATOMIC_(_add, Add, PITH_WORD_AT_, PITH_TO_WORD_(value)));
}

PITH_OVERLOADED_ PITH_T PITH_OVERLOAD_(pith_atomic_and)(PITH_SPACE_ PITH_T *at, PITH_T value)
{
    return PITH_FROM_WORD_(PITH_ATOMIC_(_and, And, PITH_WORD_AT_, PITH_TO_WORD_(value)));
}

PITH_OVERLOADED_ PITH_T PITH_OVERLOAD_(pith_atomic_or)(PITH_SPACE_ PITH_T *at, PITH_T value)
{
    return PITH_FROM_WORD_(PITH_ATOMIC_(_or, Or, PITH_WORD_AT_, PITH_TO_WORD_(value)));
}

PITH_OVERLOADED_ PITH_T PITH_OVERLOAD_(pith_atomic_xor)(PITH_SPACE_ PITH_T *at, PITH_T value)
{
    return PITH_FROM_WORD_(PITH_ATOMIC_(_xor, Xor, PITH_WORD_AT_, PITH_TO_WORD_(value)));
}

#endif

#undef PITH_INT_
#undef PITH_OPENCL_ATOMIC_
#undef PITH_PTX_TYPE_
#undef PITH_PTX_REGISTER_
#undef PITH_WORD_
#undef PITH_WORD_AT_
#undef PITH_TO_WORD_
#undef PITH_FROM_WORD_
#undef PITH_EXTREME_
/* NOLINTEND(readability-non-const-parameter) */
