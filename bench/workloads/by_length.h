/* Handing out items of uneven length, one to each lane of a team of one member. The lanes all wait for the
 * longest of their items. So PARTS teams share a run of items, which each of them sorts, and take a part
 * each. */
#ifndef WORKLOADS_BY_LENGTH_H
#define WORKLOADS_BY_LENGTH_H

#include <pith/kernel.h>

enum { PARTS = 4, MOST_LANES = 32 };

typedef struct sorting_room {
    int32_t length[PARTS * MOST_LANES], chosen[MOST_LANES];
} sorting_room;

static inline pith_index teams_by_length(pith_index items, pith_index lanes)
{
    return (items + PARTS * lanes - 1) / (PARTS * lanes) * PARTS;
}

/* This lane's item, of those that `offsets` bounds; `items` or more if it has none. The first teams get the
 * longest, so that those do not start last. */
static inline pith_index item_by_length(pith_team team, pith_index items, const int64_t *offsets,
                                        sorting_room *room)
{
    const int lanes = pith_vector_length(team);
    if (lanes == 1)
        return pith_league_rank(team);
    const pith_index runs = pith_league_size(team) / PARTS;
    const pith_index first = pith_league_rank(team) % runs * PARTS * lanes;
    const int part = (int)(pith_league_rank(team) / runs);
    PITH_VECTOR_FOR(team, k, (pith_index)PARTS * lanes)
        room->length[k] = first + k < items ? (int32_t)(offsets[first + k + 1] - offsets[first + k]) : -1;
    pith_vector_barrier(team);

    for (int k = pith_vector_rank(team); k < PARTS * lanes; k += lanes) {
        int place = 0;
        for (int other = 0; other < PARTS * lanes; other++)
            place += room->length[other] > room->length[k] - (other < k);
        if (place / lanes == part)
            room->chosen[place % lanes] = k;
    }
    pith_vector_barrier(team);
    return first + room->chosen[pith_vector_rank(team)];
}

#endif
