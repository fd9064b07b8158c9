/* For GPUs, whose caches cannot hold the columns of a pair for each thread. A team takes a pair and keeps its
 * columns in scratch, and a member takes a run of each row. */

/* Gaps open only from matches, so the insertion that enters the run [from, to) is a running maximum over the
 * runs before: one from column c arrives at j with the score match + c ins_extend - ins_open - j ins_extend.
 */
static inline int32_t insertion_into(pith_team team, scoring by, const row *r, const column *columns,
                                     int from, int to)
{
    int32_t reach = 0;
    for (int j = from; j < to; j++)
        reach = pith_max(reach, match_score(r, columns[j].diagonal, columns[j].shift) + j * by.ins_extend);
    int32_t earlier = 0;
    int32_t running;
    PITH_TEAM_SCAN(team, MAX, int32_t, running, last, member, pith_team_size(team)) {
        if (last)
            earlier = pith_max(running, 0);
        running = pith_max(running, reach);
    }
    return earlier - by.ins_open - from * by.ins_extend;
}

/* `columns` holds max_query + 1. */
PITH_TEAM(extend2_teams, team, (VALUE, scoring, by), (VIEWS, batch, all), (SCRATCH, column, columns))
{
    alignment a = start_pair(by, &all, all.order[pith_league_rank(team)]);
    PITH_TEAM_FOR(team, j, a.columns + 1)
        columns[j] = start_column(by, &all, &a, (int)j);
    for (int i = 0; a.begin < a.end; i++) {
        const int share = (a.end - a.begin + pith_team_size(team) - 1) / pith_team_size(team);
        const int from = pith_min(a.begin + pith_team_rank(team) * share, a.end);
        const int to = pith_min(from + share, a.end);
        pith_team_barrier(team);
        row r = start_row(&all, &a, i, columns[from].diagonal);
        r.insertion = insertion_into(team, by, &r, columns, from, to);
        pith_team_barrier(team);
        for (int j = from; j < to; j++)
            fill_cell(by, &r, columns, j);
        PITH_TEAM_JOIN(team, MAX, int32_t, r.key);
        PITH_TEAM_JOIN(team, MIN, int32_t, r.first);
        PITH_TEAM_JOIN(team, MAX, int32_t, r.last);
        pith_team_barrier(team);
        PITH_TEAM_SINGLE(team) {
            columns[a.begin].diagonal = edge_score(by, &a, i);
            columns[a.end].deletion = 0;
        }
        conclude_row(by, &a, i, &r, columns[a.end].diagonal);
    }
    PITH_TEAM_SINGLE(team)
        store_pair(&all, &a);
}
