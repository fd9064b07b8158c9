/* Both methods for one type of pixel; kernels.h instantiates them. */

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
            PITH_UNROLL
            for (int turn = 0; turn < (PITH_ON_CPU ? b.planes : PLANES); turn++) {
                const pith_index plane = plane_of(b, turn);
                PITH_GLOBAL const PITH_T *from = src + (plane * down.from + row) * across.from;
                PITH_GLOBAL PITH_T *to = dst + (plane * down.to + y) * across.to + first;
                for (int k = 0; k < count; k++)
                    to[k] = from[column[k]];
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
            PITH_UNROLL
            for (int turn = 0; turn < (PITH_ON_CPU ? b.planes : PLANES); turn++) {
                const pith_index plane = plane_of(b, turn);
                PITH_GLOBAL const PITH_T *upper = src + (plane * down.from + rows.low) * across.from;
                PITH_GLOBAL const PITH_T *lower = src + (plane * down.from + rows.high) * across.from;
                PITH_GLOBAL PITH_T *to = dst + (plane * down.to + y) * across.to + first;

                /* A CPU gathers one pixel at a time, and then blends in vectors. */
                ROUNDED corner[4][COLUMNS];
                for (int k = 0; k < count; k++) {
                    corner[0][k] = upper[left[k]];
                    corner[1][k] = upper[right[k]];
                    corner[2][k] = lower[left[k]];
                    corner[3][k] = lower[right[k]];
                }
                for (int k = 0; k < count; k++) {
                    const BLEND above = PITH_TYPED(mix)((BLEND)corner[0][k], (BLEND)corner[1][k], fx[k]);
                    const BLEND below = PITH_TYPED(mix)((BLEND)corner[2][k], (BLEND)corner[3][k], fx[k]);
                    to[k] = (PITH_T)(ROUNDED)(PITH_TYPED(mix)(above, below, fy) + (BLEND)0.5);
                }
            }
        }
    }
}

#undef BLEND
#undef ROUNDED
