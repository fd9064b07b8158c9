/* Structured grids whose cells are divided among ranks, in boxes. The rules of <pith/mpi.h> hold.
 *
 * A grid of n cells along a dimension, with g ghost cells at each end, has the indices [0, n + 2 g) there,
 * and the interior is [g, n + g). Every rank's kernels use those indices, as they would on one device. A rank
 * *owns* a box of the interior, and the ghost cells beyond it where the grid ends and is not periodic. It
 * *holds* all within g of that. */
#ifndef PITH_MPI_GRID_H
#define PITH_MPI_GRID_H

#include <pith/mpi.h>

typedef struct pith_mpi_grid pith_mpi_grid;

/* By dimension. Zero in a field is its default. */
typedef struct pith_mpi_grid_options {
    pith_index ghosts[3];
    bool periodic[3];
    int ranks[3]; /* along it; by default as many as keep the boxes compact */
} pith_mpi_grid_options;

/* `cells` is the interior, of rank 2 or 3. `options` may be NULL. A rank of a small grid may own nothing. */
PITH_API pith_status pith_mpi_grid_create(MPI_Comm comm, pith_shape cells,
                                          const pith_mpi_grid_options *options, pith_mpi_grid **grid);

/* Drops one reference. NULL is ignored. */
PITH_API void pith_mpi_grid_release(pith_mpi_grid *grid);

typedef struct pith_mpi_grid_info {
    pith_shape cells;
    pith_mpi_grid_options options; /* with the ranks filled in */
    pith_index begin[3], end[3];   /* what this rank owns */
    pith_mpi_partition
        *partition; /* for pith_mpi_fence, which reports the failures of launches and exchanges */
} pith_mpi_grid_info;

/* Local. Owned by the grid; NULL for a NULL grid. Later releases may add fields. */
PITH_API const pith_mpi_grid_info *pith_mpi_grid_describe(const pith_mpi_grid *grid);

/* ---- Fields ---- */

/* Zeros for the cells that this rank holds, as a part of the whole; see pith_view_place. Unless `components`
 * is 0, the view has one more dimension, of that extent, before the grid's. */
PITH_API pith_status pith_mpi_field_create(pith_device *device, const char *label, pith_type type,
                                           int components, pith_mpi_grid *grid, pith_view **field);

/* A field's interior as one NumPy .npy file, which all ranks must see, whatever their number. Rank 0's path
 * is the one used. Both wait. A write replaces the file only once it is complete. A read needs the field's
 * type and shape, in either order of axes and of bytes, and leaves the ghost cells alone. */
PITH_API pith_status pith_mpi_field_write(pith_queue *queue, pith_mpi_grid *grid, const char *path,
                                          pith_view *field);
PITH_API pith_status pith_mpi_field_read(pith_queue *queue, pith_mpi_grid *grid, const char *path,
                                         pith_view *field);

/* ---- Ranges ----
 *
 * Both are local, take a range of the grid's rank in the indices of the whole, and give a policy that is
 * valid while the grid is. */

/* The indices of `range` within `reach` of what this rank owns; with a negative reach, those at least so far
 * inside it. With a reach of 0, a reduction covers all ranks, and has the same bits on any number of them.
 * Its range must begin where the interior does. */
PITH_API pith_policy pith_mpi_grid_range(pith_mpi_grid *grid, pith_policy range, pith_index reach);

/* What lies between the reaches -depth and 0, as a box for each `side` below twice the grid's rank. */
PITH_API pith_policy pith_mpi_grid_rim(pith_mpi_grid *grid, pith_policy range, pith_index depth, int side);

/* ---- Exchanges ---- */

typedef struct pith_mpi_exchange pith_mpi_exchange;

/* Plans to bring each cell that a rank holds, corners included, from its owner. The fields have one type, and
 * travel in one message to each neighbour. The plan keeps references to them and to the grid. */
PITH_API pith_status pith_mpi_exchange_create(pith_queue *queue, pith_mpi_grid *grid, int count,
                                              pith_view *const *fields, pith_mpi_exchange **exchange);

/* Work that is queued between these two overlaps the messages. It may change the fields, but sees no new
 * ghosts. */
PITH_API pith_status pith_mpi_exchange_begin(pith_queue *queue, pith_mpi_exchange *exchange);
PITH_API pith_status pith_mpi_exchange_end(pith_mpi_exchange *exchange);

/* NULL is ignored. */
PITH_API void pith_mpi_exchange_destroy(pith_mpi_exchange *exchange);

/* Local. What one exchange costs this rank; NULL for a NULL exchange. */
PITH_API const pith_mpi_halo_info *pith_mpi_exchange_describe(const pith_mpi_exchange *exchange);

#endif
