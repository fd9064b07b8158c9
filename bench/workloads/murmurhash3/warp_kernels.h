/* The algorithm for devices with lanes, where a thread that reads its own key wastes most of each load. Each
 * lane hashes one key, but a team's lanes load together, a PIECE of quads of each of their keys at a time,
 * and so ask for whole cache lines. The odd PITCH keeps the pieces in different banks. */
#include "../by_length.h"

typedef struct quad {
    alignas(16) uint32_t v[4];
} quad;

enum { LINE = 8, PIECE = 16, PITCH = PIECE + 1 };

/* The sixteen bytes that start `skipped` bytes into `low` and run on into `high`. */
static inline word_pair straddle(quad low, quad high, int skipped)
{
    uint32_t w[8] = {low.v[0], low.v[1], low.v[2], low.v[3], high.v[0], high.v[1], high.v[2], high.v[3]};
    PITH_UNROLL
    for (int k = 0; k < 6; k++)
        w[k] = skipped & 8 ? w[k + 2] : w[k];
    PITH_UNROLL
    for (int k = 0; k < 5; k++)
        w[k] = skipped & 4 ? w[k + 1] : w[k];
    PITH_UNROLL
    for (int k = 0; k < 4; k++)
        w[k] = pith_pick_bytes(w[k], w[k + 1], 0x3210 + 0x1111 * ((uint32_t)skipped & 3));
    const word_pair block = {(uint64_t)w[1] << 32 | w[0], (uint64_t)w[3] << 32 | w[2]};
    return block;
}

/* A key's whole blocks lie in the quads from `skipped` to `last`, counted from the `start` of a line. */
typedef struct span {
    alignas(16) pith_index start;
    int32_t skipped, last;
} span;

static inline span span_of(pith_index begin, pith_index end, pith_index quads)
{
    const pith_index first = begin / 16;
    const int blocks = (int)pith_max(pith_min((end - begin) / 16, quads - 1 - first), 0);
    const int skipped = (int)(first % LINE);
    const span s = {first - skipped, skipped, blocks > 0 ? skipped + blocks : -1};
    return s;
}

/* This lane's share of the piece of each key that starts `done` quads in. */
static inline void load_pieces(pith_team team, const quad *quads, const span *spans, int done,
                               quad held[PIECE])
{
    PITH_UNROLL
    for (int turn = 0; turn < PIECE; turn++) {
        const uint32_t j = (uint32_t)(turn * pith_vector_length(team) + pith_vector_rank(team));
        const span s = spans[j / PIECE];
        const int k = done + (int)(j % PIECE);
        if (k <= s.last)
            held[turn] = quads[s.start + k];
    }
}

/* `quads` is `keys` again, as far as it fills them. For each lane the scratch holds PITCH quads and a span.
 */
PITH_TEAM(murmurhash3_warps, team, (VALUE, uint32_t, first_seed), (VALUE, pith_index, count),
          (IN, int64_t, offsets), (IN, uint8_t, keys), (VALUE, pith_index, quad_count), (IN, quad, quads),
          (OUT, word_pair, hashes), (SCRATCH, quad, pieces), (SCRATCH, span, spans),
          (SCRATCH, sorting_room, room))
{
    const int lanes = pith_vector_length(team);
    const int lane = pith_vector_rank(team);
    const pith_index key = item_by_length(team, count, offsets, room);
    const pith_index begin = offsets[pith_min(key, count)];
    const pith_index end = offsets[pith_min(key + 1, count)];
    const span own = span_of(begin, end, quad_count);
    spans[lane] = own;
    int32_t longest = own.last;
    PITH_VECTOR_JOIN(team, MAX, int32_t, longest);

    word_pair state = seeded(first_seed, key);
    quad previous = {{0}};
    pith_vector_barrier(team);
    quad held[PIECE] = {{{0}}};
    for (int done = 0; done <= longest; done += PIECE) {
        load_pieces(team, quads, spans, done, held);
        pith_vector_barrier(team);
        PITH_UNROLL
        for (int turn = 0; turn < PIECE; turn++) {
            const uint32_t j = (uint32_t)(turn * lanes + lane);
            pieces[j / PIECE * PITCH + j % PIECE] = held[turn];
        }
        pith_vector_barrier(team);

        PITH_UNROLL
        for (int k = 0; k < PIECE; k++) {
            const quad next = pieces[lane * PITCH + k];
            const word_pair after = absorb_whole(state, straddle(previous, next, (int)(begin % 16)));
            state = done + k > own.skipped && done + k <= own.last ? after : state;
            previous = next;
        }
    }
    if (key < count)
        hashes[key] =
            finish(state, keys, begin, begin + (pith_index)16 * pith_max(own.last - own.skipped, 0), end);
}
