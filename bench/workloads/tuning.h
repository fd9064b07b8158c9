/* Idioms that the kernels share. */
#ifndef WORKLOADS_TUNING_H
#define WORKLOADS_TUNING_H

#include <pith/kernel.h>

/* Strips. A CPU cannot vectorise across items that each run a loop of their own, unless that loop goes
 * outside one over the items. So a team takes a tile of items, and a member takes a strip of the tile at a
 * time and keeps it in private arrays. On a GPU a strip is one item, and the loops over it vanish. */
enum { TILE = 256, STRIP = PITH_ON_CPU ? 32 : 1, STRIPS = TILE / STRIP };

static inline pith_index strip_start(pith_team team, pith_index strip)
{
    return pith_league_rank(team) * TILE + strip * STRIP;
}

/* The items of the strip that begins at `first`, which is before `end`. A GPU knows it when it compiles. */
static inline int strip_length(pith_index first, pith_index end)
{
    return STRIP == 1 ? 1 : (int)pith_min(end - first, STRIP);
}

/* The same for a strip with room for `room` items, when `left` remain. */
static inline int run_length(int room, int left)
{
    return room == 1 || left > room ? room : left;
}

/* For pith_resident: half the threads that fit, which leaves each the registers to keep its loads in flight.
 */
enum { HALF_FULL = 1024 };

/* Quads, which a GPU loads in one access. */
typedef struct quad_f32 {
    alignas(16) float v[4];
} quad_f32;

typedef struct quad_u32 {
    alignas(16) uint32_t v[4];
} quad_u32;

#endif
