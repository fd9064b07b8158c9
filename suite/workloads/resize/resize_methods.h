/* Both methods for one type of pixel; kernels.h instantiates them. */

/* Has a CPU fetch a row of the next plane, which lies too far ahead for it to guess. */
PITH_FUNCTION void PITH_TYPED(fetch_ahead)(PITH_GLOBAL const PITH_T *row, axis down, axis across, int begin,
                                           int last)
{
    if (PITH_ON_CPU && (last - begin) / COLUMNS * (int)sizeof(PITH_T) < 64)
        pith_prefetch(row + (pith_index)down.from * across.from + begin, last + 1 - begin);
}

PITH_TEAM(PITH_TYPED(resize_nearest), team, (VALUE, pith_index, channels), (VALUE, axis, down),
          (VALUE, axis, across), (IN, PITH_T, src), (OUT, PITH_T, dst))
{
    const band b = band_of(team, channels, down);
    PITH_TEAM_FOR(team, strip, (across.to + COLUMNS - 1) / COLUMNS) {
        const int first = (int)strip * COLUMNS;
        const int count = run_length(COLUMNS, across.to - first);
        int column[COLUMNS];
        for (int k = 0; k < count; k++)
            column[k] = nearest(across, first + k);

        for (int y = b.top; y < b.bottom; y++) {
            const int row = nearest(down, y);
            for (int turn = 0; turn < b.planes; turn += STACK) {
                PITH_T pixel[STACK][COLUMNS];
                PITH_UNROLL
                for (int s = 0; s < STACK; s++) {
                    PITH_GLOBAL const PITH_T *from =
                        src + row_start(b, turn + s, down.from, row, across.from);
                    PITH_TYPED(fetch_ahead)(from, down, across, column[0], column[count - 1]);
                    for (int k = 0; k < count; k++)
                        pixel[s][k] = from[column[k]];
                }
                PITH_UNROLL
                for (int s = 0; s < STACK; s++)
                    for (int k = 0; k < count; k++)
                        dst[row_start(b, turn + s, down.to, y, across.to) + first + k] = pixel[s][k];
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

PITH_FUNCTION BLEND PITH_TYPED(mix)(BLEND a, BLEND b, BLEND share)
{
    return a + share * (b - a);
}

PITH_TEAM(PITH_TYPED(resize_bilinear), team, (VALUE, pith_index, channels), (VALUE, axis, down),
          (VALUE, axis, across), (IN, PITH_T, src), (OUT, PITH_T, dst))
{
    const band b = band_of(team, channels, down);
    PITH_TEAM_FOR(team, strip, (across.to + COLUMNS - 1) / COLUMNS) {
        const int first = (int)strip * COLUMNS;
        const int count = run_length(COLUMNS, across.to - first);
        int left[COLUMNS];
        int right[COLUMNS];
        BLEND fx[COLUMNS];
        for (int k = 0; k < count; k++) {
            const between columns = neighbours(across, first + k);
            left[k] = columns.low;
            right[k] = columns.high;
            fx[k] = (BLEND)columns.part / (BLEND)(2 * across.to);
        }

        for (int y = b.top; y < b.bottom; y++) {
            const between rows = neighbours(down, y);
            const BLEND fy = (BLEND)rows.part / (BLEND)(2 * down.to);
            for (int turn = 0; turn < b.planes; turn += STACK) {
                /* A CPU gathers one pixel at a time, and then blends in vectors. */
                ROUNDED corner[STACK][4][COLUMNS];
                PITH_UNROLL
                for (int s = 0; s < STACK; s++) {
                    PITH_GLOBAL const PITH_T *upper =
                        src + row_start(b, turn + s, down.from, rows.low, across.from);
                    PITH_GLOBAL const PITH_T *lower =
                        src + row_start(b, turn + s, down.from, rows.high, across.from);
                    PITH_TYPED(fetch_ahead)(upper, down, across, left[0], right[count - 1]);
                    PITH_TYPED(fetch_ahead)(lower, down, across, left[0], right[count - 1]);
                    for (int k = 0; k < count; k++) {
                        corner[s][0][k] = upper[left[k]];
                        corner[s][1][k] = upper[right[k]];
                        corner[s][2][k] = lower[left[k]];
                        corner[s][3][k] = lower[right[k]];
                    }
                }
                PITH_UNROLL
                for (int s = 0; s < STACK; s++) {
                    PITH_GLOBAL PITH_T *to = dst + row_start(b, turn + s, down.to, y, across.to) + first;
                    for (int k = 0; k < count; k++) {
                        const BLEND above =
                            PITH_TYPED(mix)((BLEND)corner[s][0][k], (BLEND)corner[s][1][k], fx[k]);
                        const BLEND below =
                            PITH_TYPED(mix)((BLEND)corner[s][2][k], (BLEND)corner[s][3][k], fx[k]);
                        to[k] = (PITH_T)(ROUNDED)(PITH_TYPED(mix)(above, below, fy) + (BLEND)0.5);
                    }
                }
            }
        }
    }
}

#undef BLEND
#undef ROUNDED
