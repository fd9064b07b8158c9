/* A real type's share of the arithmetic that complex types have, and its bits. */

#if PITH_T_IS(PITH_WITH_F32)
#define PITH_BITS_ uint32_t
#define PITH_FABS_ PITH_MATH_(fabsf)
#else
#define PITH_BITS_ uint64_t
#define PITH_FABS_ PITH_MATH_(fabs)
#endif

PITH_FUNCTION PITH_BITS_ PITH_PASTE_(PITH_TYPED(pith), _bits)(PITH_T real)
{
    PITH_BITS_ bits;
    PITH_COPY_BYTES_(&bits, &real, sizeof bits);
    return bits;
}

PITH_FUNCTION PITH_T PITH_PASTE_(PITH_TYPED(pith), _from_bits)(PITH_BITS_ bits)
{
    PITH_T real;
    PITH_COPY_BYTES_(&real, &bits, sizeof real);
    return real;
}

PITH_OVERLOADED_ PITH_T PITH_OVERLOAD_(pith_sub)(PITH_T a, PITH_T b)
{
    return a - b;
}

PITH_OVERLOADED_ PITH_T PITH_OVERLOAD_(pith_div)(PITH_T a, PITH_T b)
{
    return a / b;
}

PITH_OVERLOADED_ PITH_T PITH_OVERLOAD_(pith_scale)(PITH_T a, PITH_T factor)
{
    return a * factor;
}

PITH_OVERLOADED_ PITH_T PITH_OVERLOAD_(pith_neg)(PITH_T a)
{
    return -a;
}

PITH_OVERLOADED_ PITH_T PITH_OVERLOAD_(pith_conj)(PITH_T a)
{
    return a;
}

PITH_OVERLOADED_ PITH_T PITH_OVERLOAD_(pith_abs)(PITH_T a)
{
    return PITH_FABS_(a);
}

PITH_OVERLOADED_ PITH_T PITH_OVERLOAD_(pith_real)(PITH_T a)
{
    return a;
}

PITH_OVERLOADED_ PITH_T PITH_OVERLOAD_(pith_imag)(PITH_UNUSED_ PITH_T a)
{
    return 0;
}

#undef PITH_BITS_
#undef PITH_FABS_
