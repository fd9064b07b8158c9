/* Two idioms that the kernels share. */
#ifndef WORKLOADS_TUNING_H
#define WORKLOADS_TUNING_H

#include <pith/kernel.h>

/* Strips. A CPU cannot vectorise across items that each run a loop of their own, unless that loop goes
 * outside one over the items. So a team takes a tile of items, and a member takes a strip of the tile at a
 * time and keeps it in private arrays. On a GPU a strip is one item, and the loops over it vanish. */
enum { TILE = 256, STRIP = PITH_ON_CPU ? 32 : 1, STRIPS = TILE / STRIP };

PITH_FUNCTION pith_index strip_start(pith_team team, pith_index strip)
{
    return pith_league_rank(team) * TILE + strip * STRIP;
}

/* Quads, which a GPU loads in one access. */
typedef struct quad_f32 {
    alignas(16) float v[4];
} quad_f32;

typedef struct quad_u32 {
    alignas(16) uint32_t v[4];
} quad_u32;

#endif
