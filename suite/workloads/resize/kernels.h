#include "../tuning.h"

PITH_ALLOW_CONTRACTION;

/* A team makes a band of ROWS whole rows in PLANES planes. A member finds the source positions of a strip of
 * columns once, and uses them for all of these. It reads STACK planes before it writes any, so that a GPU
 * has all their loads in flight. */
enum { ROWS = 4, PLANES = 8, STACK = PITH_ON_CPU ? 1 : PLANES, COLUMNS = PITH_ON_CPU ? 1024 : 1 };

typedef struct axis {
    int from, to; /* the lengths of the source and of the result */
} axis;

typedef struct band {
    pith_index plane;
    int planes, top, bottom;
} band;

PITH_FUNCTION band band_of(pith_team team, pith_index channels, axis down)
{
    const int per_plane = (down.to + ROWS - 1) / ROWS;
    const pith_index plane = pith_league_rank(team) / per_plane * PLANES;
    const int top = (int)(pith_league_rank(team) % per_plane) * ROWS;
    return (band){plane, (int)pith_min(channels - plane, PLANES), top, pith_min(top + ROWS, down.to)};
}

/* In one of the band's planes of height x width. A short stack repeats the last plane. */
PITH_FUNCTION pith_index row_start(band b, int plane, int height, int row, int width)
{
    const uint32_t within = (uint32_t)(pith_min(plane, b.planes - 1) * height + row) * (uint32_t)width;
    return b.plane * height * width + within;
}

PITH_FUNCTION int nearest(axis a, int j)
{
    return (2 * j + 1) * a.from / (2 * a.to);
}

/* A position lies `part` / (2 * to) of the way from pixel `low` to pixel `high`. Integers keep it exact. */
typedef struct between {
    int low, high, part;
} between;

PITH_FUNCTION between neighbours(axis a, int j)
{
    const int position = pith_max((2 * j + 1) * a.from - a.to, 0);
    const int low = position / (2 * a.to);
    return (between){low, pith_min(low + 1, a.from - 1), position % (2 * a.to)};
}

#define PITH_GENERIC_FILE "resize_methods.h"
#define PITH_GENERIC_TYPES (PITH_WITH_U8 | PITH_WITH_U16 | PITH_WITH_U32)
#include <pith/generic.h>
