/* Both methods for one type of pixel; kernels.h instantiates them. */

PITH_FOR_3D(PITH_TYPED(resize_nearest), plane, y, x, (IN, int32_t, row), (IN, int32_t, column),
            (IN, PITH_T, src, RANK(3)), (OUT, PITH_T, dst, RANK(3)))
{
    PITH_AT(dst, plane, y, x) = PITH_AT(src, plane, row[y], column[x]);
}

/* A real type that holds every pixel exactly, and an integer type that it converts to quickly. */
#if PITH_T_IS(PITH_WITH_U32)
#define BLEND double
#define ROUNDED uint32_t
#else
#define BLEND float
#define ROUNDED int32_t
#endif

static inline BLEND PITH_TYPED(mix)(BLEND a, BLEND b, double share)
{
    return a + (BLEND)share * (b - a);
}

PITH_FOR_3D(PITH_TYPED(resize_bilinear), plane, y, x, (IN, int32_t, row), (IN, double, row_share),
            (IN, int32_t, column), (IN, double, column_share), (IN, PITH_T, src, RANK(3)),
            (OUT, PITH_T, dst, RANK(3)))
{
    const int top = row[y];
    const int left = column[x];
    const int bottom = top + (PITH_EXTENT(src, 1) > 1);
    const int right = left + (PITH_EXTENT(src, 2) > 1);
    const BLEND upper =
        PITH_TYPED(mix)(PITH_AT(src, plane, top, left), PITH_AT(src, plane, top, right), column_share[x]);
    const BLEND lower = PITH_TYPED(mix)(PITH_AT(src, plane, bottom, left), PITH_AT(src, plane, bottom, right),
                                        column_share[x]);
    PITH_AT(dst, plane, y, x) = (PITH_T)(ROUNDED)(PITH_TYPED(mix)(upper, lower, row_share[y]) + (BLEND)0.5);
}

#undef BLEND
#undef ROUNDED
