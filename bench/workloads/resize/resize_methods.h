/* Both methods for one type of pixel; kernels.h instantiates them. A band has `planes` planes, and the first
 * band starts at `first_plane`. `right` is how far a pixel's right neighbour is: 1, or 0 in a source of one
 * column. */

/* Has a CPU fetch a row of the next plane, which lies too far ahead for it to guess. */
static inline void PITH_TYPED(fetch_ahead)(const PITH_T *row, axis down, axis across, int begin, int last)
{
    if (PITH_ON_CPU && (last - begin) / COLUMNS * (int)sizeof(PITH_T) < 64)
        pith_prefetch(row + (pith_index)down.from * across.from + begin, last + 1 - begin);
}

PITH_TEAM(PITH_TYPED(resize_nearest), team, (FIXED, int, planes), (FIXED, int, right),
          (VALUE, pith_index, first_plane), (VALUE, axis, down), (VALUE, axis, across), (IN, PITH_T, src),
          (OUT, PITH_T, dst))
{
    const band b = band_of(team, first_plane, down);
    PITH_TEAM_FOR(team, strip, (across.to + COLUMNS - 1) / COLUMNS) {
        const int first = (int)strip * COLUMNS;
        const int count = run_length(COLUMNS, across.to - first);
        int column[COLUMNS];
        for (int k = 0; k < count; k++)
            column[k] = nearest(across, first + k);

        for (int y = b.top; y < b.bottom; y++) {
            const PITH_T *from = src + (b.plane * down.from + nearest(down, y)) * across.from;
            PITH_T *to = dst + (b.plane * down.to + y) * across.to + first;
            for (int done = 0; done < planes; done += stack_of(planes)) {
                PITH_T pixel[STACK][COLUMNS];
                PITH_UNROLL
                for (int s = 0; s < stack_of(planes); s++, from += (pith_index)down.from * across.from) {
                    PITH_TYPED(fetch_ahead)(from, down, across, column[0], column[count - 1]);
                    for (int k = 0; k < count; k++)
                        pixel[s][k] = from[column[k]];
                }
                PITH_UNROLL
                for (int s = 0; s < stack_of(planes); s++, to += (pith_index)down.to * across.to)
                    for (int k = 0; k < count; k++)
                        to[k] = pixel[s][k];
            }
        }
    }
}

/* A real type that holds every pixel exactly, and an integer type that it converts to quickly. */
#if PITH_T_IS(PITH_WITH_U32)
#define BLEND double
#define ROUNDED uint32_t
#else
#define BLEND float
#define ROUNDED int32_t
#endif

static inline BLEND PITH_TYPED(mix)(BLEND a, BLEND b, BLEND share)
{
    return a + share * (b - a);
}

PITH_TEAM(PITH_TYPED(resize_bilinear), team, (FIXED, int, planes), (FIXED, int, right),
          (VALUE, pith_index, first_plane), (VALUE, axis, down), (VALUE, axis, across), (IN, PITH_T, src),
          (OUT, PITH_T, dst))
{
    const band b = band_of(team, first_plane, down);
    const int below = down.from > 1 ? across.from : 0;
    const BLEND per_row_part = 1 / (BLEND)(2 * down.to);
    PITH_TEAM_FOR(team, strip, (across.to + COLUMNS - 1) / COLUMNS) {
        const int first = (int)strip * COLUMNS;
        const int count = run_length(COLUMNS, across.to - first);
        /* Not read from `left`: clang would peel the first turn off the loops below, and leave them scalar.
         */
        const int begin = neighbours(across, first).low;
        const int last = neighbours(across, first + count - 1).low + right;
        int left[COLUMNS];
        BLEND fx[COLUMNS];
        for (int k = 0; k < count; k++) {
            const between columns = neighbours(across, first + k);
            left[k] = columns.low;
            fx[k] = (BLEND)columns.part / (BLEND)(2 * across.to);
        }

        for (int y = b.top; y < b.bottom; y++) {
            const between rows = neighbours(down, y);
            const BLEND fy = (BLEND)rows.part * per_row_part;
            const PITH_T *from = src + (b.plane * down.from + rows.low) * across.from;
            PITH_T *to = dst + (b.plane * down.to + y) * across.to + first;
            for (int done = 0; done < planes; done += stack_of(planes)) {
                /* A CPU gathers one pixel at a time, and then blends in vectors. */
                ROUNDED corner[STACK][4][COLUMNS];
                PITH_UNROLL
                for (int s = 0; s < stack_of(planes); s++, from += (pith_index)down.from * across.from) {
                    PITH_TYPED(fetch_ahead)(from, down, across, begin, last);
                    PITH_TYPED(fetch_ahead)(from + below, down, across, begin, last);
                    for (int k = 0; k < count; k++) {
                        const PITH_T *upper = from + left[k];
                        const PITH_T *lower = upper + below;
                        corner[s][0][k] = upper[0];
                        corner[s][1][k] = upper[right];
                        corner[s][2][k] = lower[0];
                        corner[s][3][k] = lower[right];
                    }
                }
                PITH_UNROLL
                for (int s = 0; s < stack_of(planes); s++, to += (pith_index)down.to * across.to) {
                    for (int k = 0; k < count; k++) {
                        const BLEND upper =
                            PITH_TYPED(mix)((BLEND)corner[s][0][k], (BLEND)corner[s][1][k], fx[k]);
                        const BLEND lower =
                            PITH_TYPED(mix)((BLEND)corner[s][2][k], (BLEND)corner[s][3][k], fx[k]);
                        to[k] = (PITH_T)(ROUNDED)(PITH_TYPED(mix)(upper, lower, fy) + (BLEND)0.5);
                    }
                }
            }
        }
    }
}

#undef BLEND
#undef ROUNDED
