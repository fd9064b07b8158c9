/* A vortex decays in a periodic box, and is compared with the exact solution of the Navier-Stokes equations.
 *
 *     lattice_boltzmann [cells along a side] [steps] */
#include "../run.h"
#include "kernels.h"

static void step(pith_queue *queue, pith_index n, double rate, pith_view *f, pith_view *next)
{
    check(fill_ghosts(queue, pith_range_2d(0, DIRECTIONS, 0, n + 2), f));
    check(stream_and_collide(queue, pith_range_2d(1, n + 1, 1, n + 1), rate, f, next));
}

int main(int argc, char **argv)
{
    const pith_index n = argument(argc, argv, 1, 16, 48), steps = argument(argc, argv, 2, 2, 200);
    const double viscosity = 0.1, rate = 1 / (3 * viscosity + 0.5), cells = (double)(n * n);
    const pith_policy interior = pith_range_2d(1, n + 1, 1, n + 1);
    const vortex first = {.wavenumber = 2 * M_PI / (double)n, .speed = 0.01};

    pith_device *device;
    pith_view *f[2];
    check(pith_device_open(NULL, &device));
    pith_queue *queue = pith_device_queue(device);
    check(pith_view_create(device, "even steps", PITH_F64, PITH_SHAPE(DIRECTIONS, n + 2, n + 2), &f[0]));
    check(pith_view_create(device, "odd steps", PITH_F64, PITH_SHAPE(DIRECTIONS, n + 2, n + 2), &f[1]));
    check(start_flow(queue, interior, first, f[0]));

    /* A GPU compiles each kernel at its first launch, so the first step is not timed. */
    step(queue, n, rate, f[0], f[1]);
    const double start = time_when_done(queue);
    for (pith_index t = 1; t < steps; ++t)
        step(queue, n, rate, f[t % 2], f[1 - t % 2]);
    const double seconds = time_when_done(queue) - start;

    const double k = first.wavenumber, decay = exp(-2 * viscosity * k * k * (double)steps);
    double mass, error;
    check(compare_flow(queue, interior, &mass, &error, (vortex){k, first.speed * decay}, f[steps % 2]));
    printf("%ld x %ld cells, %ld steps: %.1f million cell updates a second\n", n, n, steps,
           cells * (double)(steps - 1) / seconds / 1e6);
    printf("the vortex has %.4f of its speed left; the largest error is %.1e of that; the mean density is "
           "%.12f\n",
           decay, error, mass / cells);

    pith_view_release(f[0]);
    pith_view_release(f[1]);
    pith_device_close(device);

    /* The method is of second order in the size of a cell and in the Mach number. */
    const double allowed = k * k + 3 * first.speed * first.speed;
    return error < allowed && fabs(mass / cells - 1) < 1e-10 ? EXIT_SUCCESS : EXIT_FAILURE;
}
