#include <pith/mpi_grid.h>

pith_status step_inside(pith_queue *queue, pith_policy rows, pith_view *u, pith_view *next);
pith_status step_edges(pith_queue *queue, pith_policy rows, pith_view *u, pith_view *ghosts, pith_view *next);

void solve(MPI_Comm comm, pith_index n, const int64_t *offsets, const int64_t *columns, const double *values)
{
    pith_device *device;
    pith_mpi_partition *rows;
    pith_mpi_matrix *a;
    pith_view *b, *x;
    pith_solver *solver;
    pith_solver_result result;
#include "solve.inc"
}

void step(pith_queue *queue, pith_mpi_partition *rows, pith_index count, const pith_index *wanted,
          pith_policy inside, pith_policy edges, pith_view *u, pith_view *ghosts, pith_view *next)
{
    pith_mpi_halo *halo;
#include "halo.inc"
}

pith_status smooth(pith_queue *queue, pith_policy cells, pith_view *u, pith_view *next);

void step_grid(MPI_Comm comm, pith_device *device, pith_queue *queue, pith_index ny, pith_index nx)
{
    pith_mpi_grid *grid;
    pith_mpi_exchange *exchange;
    pith_view *u, *next;
#include "grid.inc"
}
