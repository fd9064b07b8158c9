/* A team takes PAIRS neighbours of the sorted order; a short last team repeats its last pair. Scratch has
 * FIELDS * PAIRS * (max_query + 1) elements. */
PITH_TEAM(KERNEL, team, (VALUE, scoring, by), (VALUE, batch, all), (IN, int32_t, order), (IN, uint8_t, query),
          (IN, uint8_t, target), (IN, int32_t, query_len), (IN, int32_t, target_len),
          (IN, int32_t, seed_score), (IN, int8_t, subst), (OUT, int32_t, score), (OUT, int32_t, query_end),
          (OUT, int32_t, target_end), (OUT, int32_t, full_score), (OUT, int32_t, full_target_end),
          (OUT, int32_t, max_offset), (SCRATCH, int32_t, state))
{
    const int32_t best_match = best_match_of(subst);
    alignments a;
    for (int k = 0; k < PAIRS; k++) {
        const pith_index pair = a.pair[k] =
            order[pith_min(pith_league_rank(team) * PAIRS + k, all.count - 1)];
        a.columns[k] = query_len[pair];
        a.rows[k] = target_len[pair];
        a.seed[k] = seed_score[pair];
        a.band[k] = band_for(by, best_match, a.columns[k]);
        start_pair(team, by, PAIRS, k, &a, query + pair * all.max_query, state);
    }
    align(team, by, PAIRS, &a, all.max_target, target, subst, state);
    PITH_TEAM_SINGLE(team)
        for (int k = 0; k < PAIRS; k++) {
            score[a.pair[k]] = a.best[k];
            query_end[a.pair[k]] = a.best_column[k] + 1;
            target_end[a.pair[k]] = a.best_row[k] + 1;
            full_score[a.pair[k]] = a.full[k];
            full_target_end[a.pair[k]] = a.full_row[k] + 1;
            max_offset[a.pair[k]] = a.offset[k];
        }
}

#undef KERNEL
#undef PAIRS
