/* Eliminates within row i, whose diagonal first grows by the share `shift`. L keeps the multipliers, and U
 * the rest. A pivot that is lost to cancellation is replaced, at a cost in accuracy alone. Returns whether it
 * was positive. */
static inline bool PITH_TYPED(pith_factor_row)(int32_t i, double shift, double lost, const int64_t *offsets,
                                               const int32_t *columns, int64_t *diagonals, PITH_T *values)
{
    const pith_index end = offsets[i + 1], own = pith_find_entry(columns, offsets[i], end, i);
    double largest = 0;
    for (pith_index e = offsets[i]; e < end; ++e)
        largest = pith_max(largest, PITH_MAGNITUDE(values[e]));
    const double given = PITH_MAGNITUDE(values[own]);
    values[own] = pith_scale(values[own], 1 + shift);
    for (pith_index e = offsets[i]; e < own; ++e) {
        const pith_index pivot = diagonals[columns[e]];
        const PITH_T multiplier = values[e] = pith_div(values[e], values[pivot]);
        for (pith_index f = pivot + 1, to = e + 1; f < offsets[columns[e] + 1] && to < end; ++f) {
            while (to < end - 1 && columns[to] < columns[f])
                ++to;
            if (columns[to] == columns[f])
                values[to] = pith_sub(values[to], pith_mul(multiplier, values[f]));
        }
    }
    const bool is_lost = PITH_MAGNITUDE(values[own]) <= lost * given;
    const bool is_positive = !is_lost && pith_real(values[own]) > 0;
    if (is_lost)
        values[own] = PITH_FROM_REAL(largest > 0 ? largest : 1);
    diagonals[i] = own;
    return is_positive;
}

PITH_TEAM(PITH_TYPED(pith_factor_levels), team, (VALUE, int32_t, first_level), (VALUE, int32_t, end_level),
          (IN, int32_t, starts), (IN, int32_t, order), (VALUE, double, shift), (VALUE, double, lost),
          (IN, int64_t, offsets), (IN, int32_t, columns), (INOUT, PITH_T, values),
          (INOUT, int64_t, diagonals), (INOUT, int32_t, any_not_positive))
{
    for (int32_t level = first_level; level < end_level; ++level) {
        const pith_index begin = pith_share_of_level(team, starts, level, pith_league_rank(team));
        const pith_index end = pith_share_of_level(team, starts, level, pith_league_rank(team) + 1);
        PITH_TEAM_FOR(team, k, begin, end)
            if (!PITH_TYPED(pith_factor_row)(order[k], shift, lost, offsets, columns, diagonals, values))
                pith_atomic_store(any_not_positive, 1);
        pith_team_barrier(team);
    }
}
