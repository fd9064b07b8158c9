/* Two-dimensional ranges, subviews and mirrors: the temperature of a plate with one hot edge. */
#include "04_grid.h"
#include "check.h"

int main(void)
{
    enum { N = 21 };
    pith_device *device;
    pith_view *plate[2], *edge, *mirror;
    check(pith_device_open(NULL, &device));
    pith_queue *queue = pith_device_queue(device);
    const pith_policy interior = pith_range_2d(1, N - 1, 1, N - 1);

    check(pith_view_create(device, "plate", PITH_F64, PITH_SHAPE(N, N), &plate[0]));
    check(pith_view_slice(plate[0], PITH_SLICES(pith_at(0), pith_all()), &edge));
    check(pith_fill(queue, edge, PITH_F64, &(double){100}));
    check(guess(queue, pith_tiled_2d(interior, 8, 8), plate[0]));

    /* The kernels index their views, so they take any layout. */
    const pith_view_options fortran = {.layout = PITH_COLUMN_MAJOR};
    check(pith_view_create_with(device, "next", PITH_F64, PITH_SHAPE(N, N), &fortran, &plate[1]));
    check(pith_copy(queue, plate[1], plate[0]));

    int sweeps = 0;
    for (double change = 1; change > 1e-4; ++sweeps)
        check(relax(queue, interior, &change, plate[sweeps % 2], plate[1 - sweeps % 2]));

    /* On a CPU the mirror is the view itself, and the copy does nothing. */
    void *cells;
    check(pith_view_mirror(plate[sweeps % 2], pith_host(), &mirror));
    check(pith_deep_copy(mirror, plate[sweeps % 2]));
    check(pith_view_host_pointer(mirror, &cells));
    const double centre = ((double *)cells)[N * N / 2];
    printf("after %d sweeps the centre is at %.2f degrees\n", sweeps, centre);

    pith_view_release(mirror);
    pith_view_release(edge);
    pith_view_release(plate[0]);
    pith_view_release(plate[1]);
    pith_device_close(device);
    return fabs(centre - 25) < 0.02 ? EXIT_SUCCESS : EXIT_FAILURE;
}
