/* Two queues and pinned memory: on a GPU, one half of the data moves while the other is worked on. */
#include "09_queues.h"
#include "check.h"

int main(void)
{
    enum { HALF = 1 << 16 };
    pith_device *device;
    pith_view *host, *halves[2], *staged[2];
    pith_queue *queues[2];
    void *pointer;
    check(pith_device_open(NULL, &device));
    check(pith_view_create_with(device, "host", PITH_F32, PITH_SHAPE(2, HALF),
                                &(pith_view_options){.pinned = true}, &host));
    check(pith_view_host_pointer(host, &pointer));
    float *values = pointer;
    for (int i = 0; i < 2 * HALF; ++i)
        values[i] = (float)(i % 100);

    for (int k = 0; k < 2; ++k) {
        check(pith_queue_create(device, &queues[k]));
        check(pith_view_slice(host, PITH_SLICES(pith_at(k), pith_all()), &halves[k]));
        check(pith_view_create(device, "staged", PITH_F32, PITH_SHAPE(HALF), &staged[k]));
    }
    for (int k = 0; k < 2; ++k) {
        check(pith_copy(queues[k], staged[k], halves[k]));
        check(square(queues[k], pith_range(0, HALF), staged[k]));
        check(pith_copy(queues[k], halves[k], staged[k]));
    }
    check(pith_device_fence(device));
    printf("%g and %g\n", values[12], values[2 * HALF - 1]);
    const bool right = values[12] == 144 && values[2 * HALF - 1] == 71 * 71;

    for (int k = 0; k < 2; ++k) {
        pith_queue_destroy(queues[k]);
        pith_view_release(halves[k]);
        pith_view_release(staged[k]);
    }
    pith_view_release(host);
    pith_device_close(device);
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
