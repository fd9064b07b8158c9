#include "../by_length.h"
#include "../tuning.h"

/* Sixteen bytes as two little-endian words; also the state of the hash, and its result. */
typedef struct word_pair {
    alignas(16) uint64_t first;
    uint64_t second;
} word_pair;

/* With the masks, clang knows a rotation before it can merge the left shift into a multiplication. */
static inline uint64_t rotate_left(uint64_t v, uint64_t bits)
{
    return v << (bits & 63) | v >> (-bits & 63);
}

static inline word_pair absorb(word_pair state, word_pair block)
{
    const uint64_t a = 0x87C37B91114253D5U;
    const uint64_t b = 0x4CF5AD432745937FU;
    state.first ^= b * rotate_left(a * block.first, 31);
    state.second ^= a * rotate_left(b * block.second, 33);
    return state;
}

static inline word_pair absorb_whole(word_pair state, word_pair block)
{
    const word_pair mixed = absorb(state, block);
    state.first = 5 * (rotate_left(mixed.first, 27) + state.second) + 0x52DCE729;
    state.second = 5 * (rotate_left(mixed.second, 31) + state.first) + 0x38495AB5;
    return state;
}

static inline uint64_t avalanche(uint64_t v)
{
    v = (v ^ v >> 33) * 0xFF51AFD7ED558CCDU;
    v = (v ^ v >> 33) * 0xC4CEB9FE1A85EC53U;
    return v ^ v >> 33;
}

/* A CPU's compiler makes this one load. */
static inline uint64_t word_at(const uint8_t *at)
{
    return (uint64_t)at[0] | (uint64_t)at[1] << 8 | (uint64_t)at[2] << 16 | (uint64_t)at[3] << 24 |
           (uint64_t)at[4] << 32 | (uint64_t)at[5] << 40 | (uint64_t)at[6] << 48 | (uint64_t)at[7] << 56;
}

/* The bytes in [begin, end), at most eight, extended with zeros. */
static inline uint64_t short_word(const uint8_t *keys, pith_index begin, pith_index end)
{
    uint64_t word = 0;
    for (pith_index j = end - 1; j >= begin; j--)
        word = word << 8 | keys[j];
    return word;
}

enum { FETCHED_AHEAD = 2048 };

/* The hash of the bytes from `begin` to `end`, given the state after those before `at`. */
static inline word_pair finish(word_pair state, const uint8_t *keys, pith_index begin, pith_index at,
                               pith_index end)
{
    for (; at < end - 15; at += 16) {
        pith_prefetch(keys + at + FETCHED_AHEAD, 1);
        const word_pair block = {word_at(keys + at), word_at(keys + at + 8)};
        state = absorb_whole(state, block);
    }
    const word_pair tail = {short_word(keys, at, pith_min(at + 8, end)), short_word(keys, at + 8, end)};
    state = absorb(state, tail);

    const uint64_t s = state.first ^ (uint64_t)(end - begin);
    const uint64_t t = state.second ^ (uint64_t)(end - begin);
    const uint64_t x = avalanche(s + t);
    const uint64_t y = avalanche(s + 2 * t);
    const word_pair hash = {x + y, x + 2 * y};
    return hash;
}

static inline word_pair seeded(uint32_t first_seed, pith_index key)
{
    const uint32_t seed = first_seed + (uint32_t)key;
    const word_pair state = {seed, seed};
    return state;
}

/* For devices without lanes. */
PITH_FOR(murmurhash3_keys, i, (VALUE, uint32_t, first_seed), (IN, int64_t, offsets), (IN, uint8_t, keys),
         (OUT, word_pair, hashes))
{
    hashes[i] = finish(seeded(first_seed, i), keys, offsets[i], offsets[i], offsets[i + 1]);
}

/* ---- With lanes. Each hashes one key, but a team's lanes load together, a PIECE of quads of each of their
 * keys at a time, and so ask for whole cache lines. The odd PITCH keeps the pieces in different banks. ----
 */

enum { LINE = 8, PIECE = 16, PITCH = PIECE + 1 };

/* The sixteen bytes that start `skipped` bytes into `low` and run on into `high`. */
static inline word_pair straddle(quad_u32 low, quad_u32 high, int skipped)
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
static inline void load_pieces(pith_team team, const quad_u32 *quads, const span *spans, int done,
                               quad_u32 held[PIECE])
{
    PITH_UNROLL
    for (int turn = 0; turn < PIECE; turn++) {
        const uint32_t j = (uint32_t)(turn * pith_vector_length(team) + pith_vector_rank(team));
        const span s = spans[j / PIECE];
        const int quad = done + (int)(j % PIECE);
        if (quad <= s.last)
            held[turn] = quads[s.start + quad];
    }
}

/* `quads` is `keys` again, as far as it fills them. For each lane the scratch holds PITCH quads and a span.
 */
PITH_TEAM(murmurhash3_staged, team, (VALUE, uint32_t, first_seed), (VALUE, pith_index, count),
          (IN, int64_t, offsets), (IN, uint8_t, keys), (VALUE, pith_index, quad_count), (IN, quad_u32, quads),
          (OUT, word_pair, hashes), (SCRATCH, quad_u32, pieces), (SCRATCH, span, spans),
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
    quad_u32 previous = {{0}};
    pith_vector_barrier(team);
    quad_u32 held[PIECE] = {{{0}}};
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
            const quad_u32 next = pieces[lane * PITCH + k];
            const word_pair after = absorb_whole(state, straddle(previous, next, (int)(begin % 16)));
            state = done + k > own.skipped && done + k <= own.last ? after : state;
            previous = next;
        }
    }
    if (key < count)
        hashes[key] =
            finish(state, keys, begin, begin + (pith_index)16 * pith_max(own.last - own.skipped, 0), end);
}
