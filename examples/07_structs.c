/* A view of structs, and a reducer of one's own whose result stays on the device until it is wanted. */
#include "07_structs.h"
#include "check.h"

int main(void)
{
    enum { N = 3600, STEPS = 8 };
    pith_device *device;
    pith_view *particles, *box;
    check(pith_device_open(NULL, &device));
    check(pith_view_create(device, "particles", PITH_TYPE(particle), PITH_SHAPE(N), &particles));
    check(pith_view_create(device, "box", PITH_TYPE(bounds), PITH_SHAPE(1), &box));

    pith_queue *queue = pith_device_queue(device);
    check(burst(queue, pith_range(0, N), (float)(2 * PITH_PI / N), particles));
    for (int step = 0; step < STEPS; ++step) /* none of these waits */
        check(drift_into(queue, pith_range(0, N), 0.25F, box, particles));

    bounds last;
    check(pith_view_read(box, PITH_TYPE(bounds), 1, &last));
    printf("x in [%g, %g], y in [%g, %g]\n", last.left, last.right, last.bottom, last.top);

    pith_view_release(box);
    pith_view_release(particles);
    pith_device_close(device);
    return fabsf(last.left + 2) < 1e-4F && fabsf(last.top - 2) < 1e-4F ? EXIT_SUCCESS : EXIT_FAILURE;
}
