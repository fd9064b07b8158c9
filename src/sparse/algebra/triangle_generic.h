PITH_TEAM(PITH_TYPED(pith_substitute_levels), team, (VALUE, int32_t, first_level),
          (VALUE, int32_t, end_level), (IN, int32_t, starts), (IN, int32_t, order), (VALUE, bool, is_upper),
          (VALUE, bool, has_unit_diagonal), (IN, int64_t, offsets), (IN, int32_t, columns),
          (IN, PITH_T, values), (INOUT, PITH_T, x))
{
    for (int32_t level = first_level; level < end_level; ++level) {
        const pith_index begin = pith_share_of_level(team, starts, level, pith_league_rank(team));
        const pith_index end = pith_share_of_level(team, starts, level, pith_league_rank(team) + 1);
        PITH_TEAM_FOR(team, k, begin, end) {
            const int32_t i = order[k];
            PITH_T rest = x[i], diagonal = PITH_FROM_REAL(0);
            for (pith_index e = offsets[i]; e < offsets[i + 1]; ++e) {
                if (columns[e] == i)
                    diagonal = pith_add(diagonal, values[e]);
                else if ((columns[e] > i) == is_upper)
                    rest = pith_sub(rest, pith_mul(values[e], x[columns[e]]));
            }
            x[i] = has_unit_diagonal ? rest : pith_div(rest, diagonal);
        }
        pith_team_barrier(team);
    }
}
