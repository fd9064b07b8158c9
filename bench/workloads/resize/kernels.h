#include "../tuning.h"

PITH_ALLOW_CONTRACTION;

/* A team makes a band of ROWS whole rows in up to PLANES planes. A member finds the source positions of a
 * strip of columns once, and uses them for all of these. It reads STACK planes before it writes any, so that
 * a GPU has all their loads in flight. */
enum { ROWS = 4, PLANES = 8, STACK = PITH_ON_CPU ? 1 : PLANES, COLUMNS = PITH_ON_CPU ? 1024 : 1 };

typedef struct axis {
    int from, to; /* the lengths of the source and of the result */
} axis;

typedef struct band {
    pith_index plane;
    int top, bottom;
} band;

static inline band band_of(pith_team team, pith_index first_plane, axis down)
{
    const int per_plane = (down.to + ROWS - 1) / ROWS;
    const int top = (int)(pith_league_rank(team) % per_plane) * ROWS;
    return (band){first_plane + pith_league_rank(team) / per_plane * PLANES, top,
                  pith_min(top + ROWS, down.to)};
}

static inline int stack_of(int planes)
{
    return pith_min(planes, STACK);
}

static inline int nearest(axis a, int j)
{
    return (2 * j + 1) * a.from / (2 * a.to);
}

/* A position lies `part` / (2 * to) of the way from pixel `low` to the next, which exists unless the source
 * has only one. Integers keep it exact. */
typedef struct between {
    int low, part;
} between;

static inline between neighbours(axis a, int j)
{
    const int position = pith_max((2 * j + 1) * a.from - a.to, 0);
    const int low = pith_min(position / (2 * a.to), pith_max(a.from - 2, 0));
    return (between){low, pith_min(position - low * 2 * a.to, 2 * a.to)};
}

#define PITH_GENERIC_FILE "resize_methods.h"
#define PITH_GENERIC_TYPES (PITH_WITH_U8 | PITH_WITH_U16 | PITH_WITH_U32)
#include <pith/generic.h>
