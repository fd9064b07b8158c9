#include <pith/kernel.h>

/* What one thread of a team saw. */
typedef struct {
    int64_t league_rank, league_size, team_size, vector_length;
    int64_t sum, joined, told, scanned, singles;
    pith_loc_f32 highest;
    double real_sum;
} witness;

PITH_FUNCTION pith_index thread_of(pith_team team)
{
    return (pith_league_rank(team) * pith_team_size(team) + pith_team_rank(team)) * pith_vector_length(team) +
           pith_vector_rank(team);
}

/* Every collective among members, over [3, end). */
PITH_TEAM(among_members, team, (VALUE, pith_index, end), (OUT, witness, seen), (OUT, int64_t, prefixes),
          (INOUT, int32_t, singles))
{
    witness mine = {pith_league_rank(team),
                    pith_league_size(team),
                    pith_team_size(team),
                    pith_vector_length(team),
                    0,
                    0,
                    0,
                    0,
                    0,
                    {0, 0},
                    0};
    int64_t sum, scanned, joined = pith_team_rank(team) + 1, told = 100 + pith_team_rank(team);
    double real_sum;
    pith_loc_f32 highest;
    PITH_TEAM_SUM(team, int64_t, sum, j, 3, end)
        sum += j;
    PITH_TEAM_SUM(team, double, real_sum, j, 3, end) {
        if (j % 5 == 0)
            continue;
        real_sum += 1.0 / (double)j;
    }
    PITH_TEAM_REDUCE(team, MAXLOC, pith_loc_f32, highest, j, 3, end)
        highest = pith_maxloc(highest, (float)(j % 50), j);
    PITH_TEAM_JOIN(team, SUM, int64_t, joined);
    PITH_TEAM_BROADCAST(team, int64_t, told, pith_team_size(team) - 1);
    PITH_TEAM_SCAN(team, SUM, int64_t, scanned, last, j, 3, end) {
        if (last && pith_vector_rank(team) == 0)
            prefixes[pith_league_rank(team) * end + j] = scanned;
        scanned += j;
    }
    PITH_TEAM_SINGLE(team)
        singles[pith_league_rank(team)] += 1;
    pith_team_barrier(team);

    mine.sum = sum;
    mine.real_sum = real_sum;
    mine.highest = highest;
    mine.joined = joined;
    mine.told = told;
    mine.scanned = scanned;
    mine.singles = singles[pith_league_rank(team)];
    seen[thread_of(team)] = mine;
}

/* Members share out the rows of a triangle, and lanes each row: members make different numbers of vector
 * calls. */
PITH_TEAM(among_lanes, team, (FIXED, int, rows), (OUT, int64_t, prefixes), (INOUT, int64_t, totals),
          (SCRATCH, int32_t, mirrored))
{
    const pith_index first = pith_league_rank(team) * rows;
    PITH_SCRATCH int32_t *own = mirrored + (pith_index)pith_team_rank(team) * rows;
    int64_t all;
    PITH_TEAM_SUM(team, int64_t, all, row, rows) {
        int64_t sum, scanned;
        int lanes = 1, told = pith_vector_rank(team);
        PITH_VECTOR_FOR(team, j, row)
            own[j] = (int32_t)j;
        pith_vector_barrier(team);
        PITH_VECTOR_SUM(team, int64_t, sum, j, row)
            sum += own[row - 1 - j];
        pith_vector_barrier(team);
        PITH_VECTOR_SCAN(team, SUM, int64_t, scanned, last, j, row) {
            scanned += j;
            if (last)
                prefixes[(first + row) * rows + j] = scanned;
        }
        PITH_VECTOR_JOIN(team, SUM, int, lanes);
        PITH_VECTOR_BROADCAST(team, int, told, lanes - 1);
        PITH_VECTOR_SINGLE(team)
            totals[first + row] += sum + scanned + (lanes - told - 1);
        all += sum;
    }
    PITH_ASSERT(all == (int64_t)rows * (rows - 1) * (rows - 2) / 6);
}

PITH_TEAM(vote, team, (VALUE, int, bits), (IN, uint32_t, words), (OUT, uint32_t, odd), (OUT, uint32_t, alike))
{
    const pith_index own = thread_of(team);
    odd[own] = pith_vector_ballot(team, words[own] % 2 != 0);
    alike[own] = pith_vector_match(team, words[own], bits);
}

PITH_TEAM(reverse_through_scratch, team, (VALUE, pith_index, n), (SCRATCH, int8_t, tags),
          (SCRATCH, double, staged), (INOUT, double, x))
{
    PITH_GLOBAL double *row = x + pith_league_rank(team) * n;
    PITH_ASSERT((uint64_t)staged % 8 == 0);
    PITH_TEAM_FOR(team, j, 3)
        tags[j] = (int8_t)(j - 1);
    PITH_TEAM_FOR(team, j, n)
        staged[j] = row[j];
    pith_team_barrier(team);
    PITH_TEAM_FOR(team, j, n)
        row[j] = staged[n - 1 - j] + tags[0] + tags[1] + tags[2];
}

enum { STREAMED = 160 };

/* Team t writes t elements from place t % 32 of its row, so that every alignment in a cache line occurs, with
 * short runs and with several lines.
 */
PITH_TEAM(stream_rows, team, (INOUT, int16_t, rows))
{
    const pith_index t = pith_league_rank(team);
    int16_t own[STREAMED];
    for (int k = 0; k < STREAMED; k++)
        own[k] = (int16_t)(1000 + k);
    if (pith_team_rank(team) == 0)
        pith_vector_stream(team, rows + t * 2 * STREAMED + t % 32, own, t);
}

PITH_TEAM(count_teams, team, (INOUT, int64_t, sums))
{
    PITH_TEAM_SINGLE(team)
        pith_atomic_add(&sums[pith_league_rank(team) % 64], pith_league_rank(team));
}

/* Adds 1 to the first `rows` x `columns` elements of each team's square, and skips the diagonal. */
PITH_TEAM(visit_unrolled, team, (FIXED, int, rows), (FIXED, int, columns), (INOUT, int32_t, x, RANK(3)))
{
    PITH_TEAM_FOR_UNROLLED(team, row, rows) {
        PITH_VECTOR_FOR_UNROLLED(team, column, columns) {
            if (column == row)
                continue;
            PITH_AT(x, pith_league_rank(team), row, column) += 1;
        }
    }
}
