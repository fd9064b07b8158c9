/* The radix sort of a device with lanes. A histogram counts every digit of every key. After it, each pass
 * reads and writes the keys once: a team sorts a tile in scratch, so that neighbouring lanes write
 * neighbours, and learns where its keys belong by looking back at the status of earlier tiles (a decoupled
 * look-back).
 *
 * A digit that all keys share is skipped. The host never learns which those are, since it would have to wait,
 * so each kernel works out whether the keys are now in the caller's array or in the spare one. */
#ifndef PITH_ALGORITHMS_SORT_TILES_KERNELS_H
#define PITH_ALGORITHMS_SORT_TILES_KERNELS_H

#include "algorithms/sort/keys.h"

/* The most keys that one lane holds in registers, and the bits of a place in a tile. */
#define PITH_LANE_KEYS 40
#define PITH_PLACE_BITS 16

/* The first word of the bins says which digits vary. A page follows for each pass over each
 * portion of the keys: where the portion's keys of each digit begin, and then the next tile to hand out. */
#define PITH_PAGE_WORDS (PITH_DIGITS + 1)

/* A tile's status is a word for each digit: first its own count and later, with the TOTAL bit, the count of
 * its portion so far. The PARITY bit alternates from pass to pass, so that nothing is cleared between them.
 */
#define PITH_TILE_TOTAL 0x40000000U
#define PITH_TILE_PARITY 0x80000000U

/* Status words that a lane reads at once. As many unused rows precede the first tile's. */
#define PITH_LOOK_BACK 8

/* What goes with a key. A value of 8 bytes may be aligned to only 4. */
#define PITH_NO_VALUES 0
#define PITH_WORD_VALUES 1
#define PITH_LONG_VALUES 2
#define PITH_SPLIT_VALUES 3

/* One pass over one portion, which is short enough for a status word to count its keys. */
typedef struct pith_sweep {
    pith_index count;      /* of all the keys */
    pith_index first_tile; /* of the portion */
    int32_t shift, page;
} pith_sweep;

/* A team's tile, as one lane sees it. */
typedef struct pith_tile {
    int held;           /* keys per lane */
    bool wide, whole;   /* places may pass 32 bits; the tile ends within the array */
    pith_index first;   /* the lane's first key */
    int left;           /* keys from there to the end of the array, or at least to that of the tile */
    uint32_t *tallies;  /* a row of digits for each member */
    uint32_t *runs;     /* each digit's count, above its start in the tile */
    int64_t *shifts;    /* place j of the sorted tile belongs at shifts[digit] + j */
    uint32_t *allotted; /* places that runs have taken so far */
} pith_tile;

static inline int pith_thread_count(pith_team team)
{
    return pith_team_size(team) * pith_vector_length(team);
}

static inline int pith_thread_rank(pith_team team)
{
    return pith_team_rank(team) * pith_vector_length(team) + pith_vector_rank(team);
}

/* Several small numbers share a register. They are put in order, from number 0. */
static inline void pith_pack(uint32_t *words, int bits, int k, uint32_t number)
{
    const int bit = k * bits;
    words[bit / 32] = (bit % 32 == 0 ? 0 : words[bit / 32]) + (number << bit % 32);
}

static inline uint32_t pith_unpack(const uint32_t *words, int bits, int k)
{
    return (words[k * bits / 32] >> k * bits % 32) % (1U << bits);
}

/* ---- Finding places ---- */

/* Gives each digit a run of the tile, and each member in turn its part of the run, whose start replaces the
 * member's tally. The runs may lie in any order, so no member waits for another. Publishes each digit's
 * count. */
static inline void pith_allot_runs(pith_team team, pith_tile tile, uint32_t *tile_status, uint32_t flags)
{
    const int members = pith_team_size(team);
    for (int digit = pith_thread_rank(team); digit < PITH_DIGITS; digit += pith_thread_count(team)) {
        uint32_t count = 0;
        for (int m = 0; m < members; ++m)
            count += tile.tallies[m * PITH_DIGITS + digit];
        pith_atomic_store(&tile_status[digit], count | flags);

        uint32_t total, start = 0, first = 0;
        PITH_VECTOR_SCAN(team, SUM, uint32_t, total, last, lane, pith_vector_length(team)) {
            start = total;
            total += count;
        }
        PITH_VECTOR_SINGLE(team)
            first = pith_atomic_add(tile.allotted, total);
        PITH_VECTOR_BROADCAST(team, uint32_t, first, 0);
        start += first;
        tile.runs[digit] = count << PITH_PLACE_BITS | start;
        for (int m = 0; m < members; ++m) {
            const uint32_t tally = tile.tallies[m * PITH_DIGITS + digit];
            tile.tallies[m * PITH_DIGITS + digit] = start;
            start += tally;
        }
    }
}

/* Every lane brings a digit, and takes the next place of its run, in the order of the lanes. */
static inline uint32_t pith_take_place(pith_team team, uint32_t *cursors, uint32_t digit)
{
    const uint32_t lower =
        pith_vector_match(team, digit, PITH_DIGIT_BITS) & ((1U << pith_vector_rank(team)) - 1);
    const uint32_t place = cursors[digit] + (uint32_t)pith_popcount32(lower);
    pith_vector_barrier(team);
    pith_atomic_add(&cursors[digit], 1U);
    pith_vector_barrier(team);
    return place;
}

/* The keys of one digit in the portion's earlier tiles. Tiles are handed out in order to teams that are
 * already running, and each publishes its count before it waits for any other, so the wait ends. */
static inline uint32_t pith_look_back(uint32_t *status, uint32_t parity)
{
    for (uint32_t sum = 0;;) {
        uint32_t seen[PITH_LOOK_BACK], last = 0, further = sum;
        for (pith_index k = 0; k < PITH_LOOK_BACK; ++k)
            seen[k] = pith_atomic_load(status - (k + 1) * PITH_DIGITS);
        for (int k = 0; k < PITH_LOOK_BACK; ++k) {
            if (last < PITH_TILE_TOTAL) {
                last = seen[k] ^ parity;
                further += last;
            }
        }
        if (last >= PITH_TILE_PARITY) /* not published yet */
            continue;
        if (last >= PITH_TILE_TOTAL)
            return further - PITH_TILE_TOTAL;
        sum = further;
        status -= (pith_index)PITH_LOOK_BACK * PITH_DIGITS;
    }
}

/* Fills in the shifts, and publishes the totals. The portion's last tile fills in the next portion's page. */
static inline void pith_place_runs(pith_team team, pith_tile tile, pith_index tile_index,
                                   uint32_t *tile_status, uint32_t parity, const uint64_t *page,
                                   uint64_t *next_page)
{
    for (int digit = pith_thread_rank(team); digit < PITH_DIGITS; digit += pith_thread_count(team)) {
        const uint64_t place = page[digit];
        const uint32_t before = tile_index == 0 ? 0 : pith_look_back(&tile_status[digit], parity);
        const uint32_t through = before + (tile.runs[digit] >> PITH_PLACE_BITS);
        pith_atomic_store(&tile_status[digit], through | parity | PITH_TILE_TOTAL);
        tile.shifts[digit] = (int64_t)(place + before) - tile.runs[digit] % (1U << PITH_PLACE_BITS);
        if (tile_index == pith_league_size(team) - 1)
            next_page[digit] = place + through;
    }
}

/* Arithmetic in 32 bits takes fewer instructions and registers. */
static inline pith_index pith_place_of_key(pith_tile tile, uint32_t digit, int at)
{
    return tile.wide ? tile.shifts[digit] + at : (uint32_t)tile.shifts[digit] + (uint32_t)at;
}

static inline bool pith_is_inside(pith_tile tile, pith_index place, pith_index count)
{
    return tile.wide ? place < count : (uint32_t)place < (uint32_t)count;
}

/* ---- Values, which follow their keys through the same registers and scratch ---- */

static inline void pith_load_values(pith_team team, pith_tile tile, int kind, uint64_t *value,
                                    const uint32_t *values)
{
    for (int k = 0; k < tile.held; ++k) {
        const pith_index i = tile.first + (pith_index)k * pith_vector_length(team);
        if (kind == PITH_NO_VALUES || k * pith_vector_length(team) >= tile.left)
            value[k] = 0;
        else if (kind == PITH_WORD_VALUES)
            value[k] = values[i];
        else if (kind == PITH_LONG_VALUES)
            value[k] = ((const pith_any_u64_ *)values)[i];
        else
            value[k] = values[2 * i] | (uint64_t)values[2 * i + 1] << 32;
    }
}

/* `places` are where the lane's values go in the tile, and `digits` those of the places that it writes out.
 */
static inline void pith_store_values(pith_team team, pith_tile tile, pith_sweep sweep, int kind,
                                     const uint64_t *value, const uint32_t *places, const uint32_t *digits,
                                     uint32_t *values, uint64_t *longs)
{
    pith_any_u32_ *words = (pith_any_u32_ *)longs;
    pith_team_barrier(team);
    for (int k = 0; k < tile.held; ++k) {
        if (kind == PITH_WORD_VALUES)
            words[pith_unpack(places, PITH_PLACE_BITS, k)] = (uint32_t)value[k];
        else
            longs[pith_unpack(places, PITH_PLACE_BITS, k)] = value[k];
    }
    pith_team_barrier(team);

    for (int k = 0; k < tile.held; ++k) {
        const int at = pith_thread_rank(team) + k * pith_thread_count(team);
        const pith_index place = pith_place_of_key(tile, pith_unpack(digits, PITH_DIGIT_BITS, k), at);
        if (!pith_is_inside(tile, place, sweep.count))
            continue;
        if (kind == PITH_WORD_VALUES) {
            values[place] = words[at];
        } else if (kind == PITH_LONG_VALUES) {
            ((pith_any_u64_ *)values)[place] = longs[at];
        } else {
            values[2 * place] = (uint32_t)longs[at];
            values[2 * place + 1] = (uint32_t)(longs[at] >> 32);
        }
    }
}

#define PITH_GENERIC_FILE "algorithms/sort/histogram_generic.h"
#define PITH_GENERIC_TYPES (PITH_WITH_U32 | PITH_WITH_U64)
#include <pith/generic.h>

#define PITH_GENERIC_FILE "algorithms/sort/tiles_generic.h"
#define PITH_GENERIC_TYPES (PITH_WITH_U32 | PITH_WITH_U64)
#include <pith/generic.h>

#endif
