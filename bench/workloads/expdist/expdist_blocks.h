typedef struct PITH_TYPED(blob) {
    alignas(16) PITH_T x;
    PITH_T y, scale;
} PITH_TYPED(blob);

static inline PITH_T PITH_TYPED(overlap)(PITH_T dx, PITH_T dy, PITH_T scale)
{
#if PITH_T_IS(PITH_WITH_F32)
    return pith_fast_expf(pith_fast_divf(-(dx * dx + dy * dy), scale));
#else
    return exp(-(dx * dx + dy * dy) / scale);
#endif
}

/* Only a row of a block is summed in the working precision. */
PITH_REDUCE_TEAMS(PITH_TYPED(expdist_blocks), team, (SUM, double, total), (VALUE, pith_index, n_a),
                  (VALUE, pith_index, n_b), (IN, PITH_T, a), (IN, PITH_T, b), (IN, PITH_T, scale_a),
                  (IN, PITH_T, scale_b), (SCRATCH, PITH_TYPED(blob), staged))
{
    const pith_index across = (n_b + BLOCK_SIDE - 1) / BLOCK_SIDE;
    const pith_index top = pith_league_rank(team) / across * BLOCK_SIDE;
    const pith_index left = pith_league_rank(team) % across * BLOCK_SIDE;
    const int columns = (int)pith_min(n_b - left, BLOCK_SIDE);
    PITH_TEAM_FOR(team, j, columns)
        staged[j] = (PITH_TYPED(blob)){b[left + j], b[n_b + left + j], scale_b[left + j]};
    pith_team_barrier(team);

    PITH_TEAM_FOR(team, group, POINT_GROUPS) {
        const pith_index first = top + group * HELD_POINTS;
        if (first >= n_a)
            continue;
        PITH_T x[HELD_POINTS];
        PITH_T y[HELD_POINTS];
        PITH_T scale[HELD_POINTS];
        PITH_T row[HELD_POINTS];
        PITH_UNROLL
        for (int k = 0; k < HELD_POINTS; k++) {
            const pith_index i = pith_min(first + k, n_a - 1);
            x[k] = a[i];
            y[k] = a[n_a + i];
            scale[k] = scale_a[i];
            row[k] = 0;
        }
        for (int j = 0; j < columns; j++) {
            const PITH_TYPED(blob) other = staged[j];
            PITH_UNROLL
            for (int k = 0; k < HELD_POINTS; k++)
                row[k] += PITH_TYPED(overlap)(x[k] - other.x, y[k] - other.y, scale[k] + other.scale);
        }
        PITH_UNROLL
        for (int k = 0; k < HELD_POINTS; k++)
            *total += first + k < n_a ? row[k] : 0;
    }
}
