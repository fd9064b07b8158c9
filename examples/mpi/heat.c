/* The heat equation on a plate whose points are spread over the ranks: mpirun -n 4 build/examples/heat
 *
 * It prints the same digits for any number of ranks. */
#include "heat.h"

#include <pith/mpi.h>
#include <stdlib.h>

enum { POINTS = SIDE * SIDE, GHOSTS = 2 * SIDE, STEPS = 100 };

/* Every rank gets the same status, so all can leave in good order. */
static void check(pith_status status)
{
    if (!status)
        return;
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0)
        fprintf(stderr, "%s\n", pith_error_message());
    MPI_Finalize();
    exit(EXIT_FAILURE);
}

/* At the top and the bottom of the plate the ghosts wrap around, and are not read. */
static pith_mpi_halo *plan_halo(pith_queue *queue, pith_mpi_partition *points)
{
    const pith_mpi_partition_info *own = pith_mpi_partition_describe(points);
    pith_index wanted[GHOSTS];
    for (int k = 0; k < SIDE; ++k) {
        wanted[k] = (own->first - SIDE + k + POINTS) % POINTS;
        wanted[SIDE + k] = (own->first + own->count + k) % POINTS;
    }
    pith_mpi_halo *halo;
    check(pith_mpi_halo_create(queue, points, PITH_F64, GHOSTS, wanted, &halo));
    return halo;
}

/* Returns this rank's own status, but exchanges the halo whatever that is. */
static pith_status step(pith_queue *queue, const pith_mpi_partition_info *own, pith_mpi_halo *halo,
                        pith_view *u, pith_view *ghosts, pith_view *next)
{
    const pith_index edge = own->count > 0 ? SIDE : 0;
    check(pith_mpi_halo_begin(queue, halo, u, ghosts));
    const pith_status status = step_inside(queue, pith_range(edge, own->count - edge), own->first, u, next);
    check(pith_mpi_halo_end(halo));
    return status ? status
                  : step_edges(queue, pith_range(0, 2 * edge), own->first, own->count, u, ghosts, next);
}

int main(int argc, char **argv)
{
    pith_device *device;
    pith_mpi_partition *points;
    pith_view *u[2], *ghosts;
    int threading;

    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
    check(pith_mpi_device_open(MPI_COMM_WORLD, NULL, NULL, &device));
    pith_queue *queue = pith_device_queue(device);
    check(pith_mpi_partition_create(MPI_COMM_WORLD, POINTS, &points));
    const pith_mpi_partition_info *own = pith_mpi_partition_describe(points);
    pith_mpi_halo *halo = plan_halo(queue, points);
    check(pith_mpi_vector_create(device, "u", PITH_F64, points, &u[0]));
    check(pith_mpi_vector_create(device, "next u", PITH_F64, points, &u[1]));
    check(pith_mpi_agree(MPI_COMM_WORLD,
                         pith_view_create(device, "ghosts", PITH_F64, PITH_SHAPE(GHOSTS), &ghosts)));

    check(warm_up(queue, pith_mpi_range(points), own->first, u[0]));
    pith_status status = PITH_OK;
    for (int k = 0; k < STEPS; ++k) {
        const pith_status stepped = step(queue, own, halo, u[k % 2], ghosts, u[1 - k % 2]);
        status = status ? status : stepped;
    }
    check(pith_mpi_agree(MPI_COMM_WORLD, status));

    double heat, error;
    const double faded = pow(1 - 4 * RATE * (1 - cos(PITH_PI / (SIDE - 1))), STEPS);
    check(measure(queue, pith_mpi_range(points), &heat, &error, own->first, faded, u[STEPS % 2]));
    if (own->rank == 0)
        printf("after %d steps the heat is %.17g, and the largest error %.1e\n", STEPS, heat, error);

    pith_mpi_halo_destroy(halo);
    pith_view_release(u[0]);
    pith_view_release(u[1]);
    pith_view_release(ghosts);
    pith_mpi_partition_release(points);
    pith_device_close(device);
    MPI_Finalize();
    return heat > 0 && error < 1e-12 ? EXIT_SUCCESS : EXIT_FAILURE;
}
