#include <pith/kernel.h>

PITH_FUSE_PRODUCTS;

/* The sides of the grid and of the window, and the sub-cells along one axis of a cell. */
typedef struct degrid_sides {
    int32_t grid, window, sub_cells;
} degrid_sides;

/* A window along one axis: where it starts on the grid, the part [begin, end) of it that is on the grid, and
 * the point's sub-cell. */
typedef struct window_axis {
    int origin, begin, end, sub_cell;
} window_axis;

/* `position` is counted in sub-cells. */
static inline window_axis clip_window(int position, degrid_sides sides)
{
    const int origin = position / sides.sub_cells - sides.window / 2;
    return (window_axis){origin, pith_max(0, -origin), pith_min(sides.window, sides.grid - origin),
                         position % sides.sub_cells};
}

#define PITH_GENERIC_FILE "degrid_points.h"
#define PITH_GENERIC_TYPES PITH_WITH_COMPLEX
#include <pith/generic.h>
