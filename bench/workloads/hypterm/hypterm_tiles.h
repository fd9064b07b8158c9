/* For speed, a team marches a tile through its planes, and works out each flow once. */

/* A team's part of the interior. */
typedef struct tile {
    int begin[3], end[3];
} tile;

static inline pith_index tiles_along(grid g, int axis)
{
    return (g.extent[axis] - 2 * HALO - 1) / g.tile[axis] + 1;
}

static inline tile tile_of(grid g, pith_index rank)
{
    tile own;
    PITH_UNROLL
    for (int axis = X; axis <= Z; axis++) {
        own.begin[axis] = HALO + (int)(rank % tiles_along(g, axis)) * g.tile[axis];
        own.end[axis] = own.begin[axis] + pith_min(g.tile[axis], g.extent[axis] - HALO - own.begin[axis]);
        rank /= tiles_along(g, axis);
    }
    return own;
}

#include "hypterm_columns.h"
#include "hypterm_rows.h"
