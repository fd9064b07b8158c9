/* The inside of a grid. Its interior is cut into tiles of one shape, and each rank owns whole tiles. */
#ifndef PITH_MPI_GRID_GRID_H
#define PITH_MPI_GRID_GRID_H

#include "mpi/partition.h"

#include <pith/mpi_grid.h>

enum { PITH_TILE_CELLS = 1024 };

typedef struct pith_interval {
    pith_index begin, end;
} pith_interval;

/* One dimension. A 2-D grid has a third, of one cell. */
typedef struct pith_grid_axis {
    pith_index cells, ghosts, tile, tiles;
    bool periodic;
    int ranks, place; /* along it, and this one's among them */
    MPI_Comm line;    /* those ranks */
} pith_grid_axis;

typedef struct pith_grid_range {
    pith_distributed_range base;
    pith_mpi_grid *grid;
} pith_grid_range;

struct pith_mpi_grid {
    pith_mpi_grid_info info;
    long references;
    pith_grid_axis axes[3];
    pith_interval held[3];
    pith_grid_range owned, other; /* only the first can reduce */

    /* During a reduction: a value for each own tile, and how many the launch has along each axis and has
     * given. */
    char *values;
    pith_index room, launched[3], taken;
};

/* Of the rank at a place along the axis. */
pith_interval pith_tiles_at(const pith_grid_axis *axis, int place);
pith_interval pith_owned_at(const pith_grid_axis *axis, int place);
pith_interval pith_held_at(const pith_grid_axis *axis, int place);

static inline pith_index pith_length_of(pith_interval of)
{
    return of.end - of.begin;
}

static inline pith_index pith_held_cells(const pith_mpi_grid *grid)
{
    return pith_length_of(grid->held[0]) * pith_length_of(grid->held[1]) * pith_length_of(grid->held[2]);
}

void pith_start_grid_ranges(pith_mpi_grid *grid);

/* Local: refuses all but a field of this grid that the queue can use. Sets its number of components, or 0. */
pith_status pith_check_field(const char *call, pith_queue *queue, const pith_mpi_grid *grid,
                             const pith_view *field, pith_index *components);

#endif
