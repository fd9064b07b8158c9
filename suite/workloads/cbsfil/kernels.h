#include "../tuning.h"

PITH_ALLOW_CONTRACTION;

/* The recurrences forget: POLE^(REACH + 1) is below single precision. So a line is cut into pieces of PIECE
 * samples that each read REACH more at both ends. A team takes one piece of LINES neighbouring columns, and
 * the odd PITCH of its scratch keeps a warp that reads down a column in different banks. */
#define POLE (-0.26794919243112270647F)
enum { REACH = 12, PIECE = 64, LINES = 64, PITCH = LINES + 1, COLUMNS = PITH_ON_CPU ? LINES : 1 };

/* Takes a strip's forward recurrence, without its gain, on to sample i. The filter's starting sum is that
 * recurrence run over a mirror image of the first samples, and its ending is the last value held for ever. */
PITH_FUNCTION void advance(float forward[COLUMNS], int count, PITH_GLOBAL const float *top, int length,
                           int lines, int i)
{
    const int mirrored = i < 0 ? -1 - i : i;
    const bool exists = mirrored < length;
    PITH_GLOBAL const float *samples = top + (pith_index)pith_min(mirrored, length - 1) * lines;
    for (int k = 0; k < count; k++) {
        const float next = samples[k] + POLE * forward[k];
        forward[k] = exists ? next : forward[k];
    }
}

/* Filters the columns of `from`, which is length x lines, into the rows of `to`. Doing that twice filters
 * both ways, and every access runs along a row. `tile` holds PIECE * PITCH. */
PITH_TEAM(cbsfil_columns_to_rows, team, (VALUE, int, length), (VALUE, int, lines), (IN, float, from),
          (OUT, float, to), (SCRATCH, float, tile))
{
    const int tiles_across = (lines + LINES - 1) / LINES;
    const int begin = (int)pith_league_rank(team) / tiles_across * PIECE;
    const int left = (int)pith_league_rank(team) % tiles_across * LINES;
    const int columns = pith_min(LINES, lines - left);

    UNROLLED_TEAM_FOR(team, strip, LINES / COLUMNS) {
        const int first = strip * COLUMNS;
        if (first >= columns)
            continue;
        const int count = run_length(COLUMNS, columns);
        PITH_GLOBAL const float *top = from + left + first;
        PITH_SCRATCH float *own = tile + first;
        float forward[COLUMNS] = {0};
        float backward[COLUMNS] = {0};

        PITH_UNROLL
        for (int i = -REACH; i < 0; i++)
            advance(forward, count, top, length, lines, begin + i);
        PITH_UNROLL
        for (int i = 0; i < PIECE; i++) {
            advance(forward, count, top, length, lines, begin + i);
            for (int k = 0; k < count; k++)
                own[i * PITCH + k] = -6 * POLE * forward[k];
        }

        /* The coefficient just past the piece, as a series in the forward values from there on. */
        float weight = -6 * POLE;
        PITH_UNROLL
        for (int i = 0; i < REACH; i++) {
            advance(forward, count, top, length, lines, begin + PIECE + i);
            for (int k = 0; k < count; k++)
                backward[k] += weight * forward[k];
            weight *= POLE;
        }
        PITH_UNROLL
        for (int i = PIECE - 1; i >= 0; i--) {
            for (int k = 0; k < count; k++) {
                backward[k] = POLE * backward[k] + own[i * PITCH + k];
                own[i * PITCH + k] = backward[k];
            }
        }
    }
    pith_team_barrier(team);

    const int samples = pith_min(PIECE, length - begin);
    PITH_TEAM_FOR(team, strip, (samples + COLUMNS - 1) / COLUMNS) {
        const int count = run_length(COLUMNS, samples);
        for (pith_index line = 0; line < columns; line++)
            for (pith_index i = strip * COLUMNS; i < strip * COLUMNS + count; i++)
                to[(left + line) * length + begin + i] = tile[i * PITCH + line];
    }
}
