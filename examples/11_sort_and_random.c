/* Random walks, ranked by where they end. Every device prints the same walker and the same digits. */
#include "11_sort_and_random.h"
#include "check.h"

int main(void)
{
    enum { WALKERS = 10000, STEPS = 25 };
    static float end[WALKERS];
    static int32_t name[WALKERS];
    pith_device *device;
    pith_view *ends, *names;
    check(pith_device_open(NULL, &device));
    pith_queue *queue = pith_device_queue(device);
    check(pith_view_create(device, "ends", PITH_F32, PITH_SHAPE(WALKERS), &ends));
    check(pith_view_create(device, "names", PITH_I32, PITH_SHAPE(WALKERS), &names));

    check(walk(queue, pith_range(0, WALKERS), 2024, STEPS, ends, names));
    check(pith_sort_by_key(queue, ends, names));

    check(pith_view_read(ends, PITH_F32, WALKERS, end));
    check(pith_view_read(names, PITH_I32, WALKERS, name));
    const float spread = end[WALKERS * 841 / 1000]; /* one standard deviation: the root of STEPS */
    printf("84.1%% end below %.6f; walker %d went furthest up, to %.6f\n", spread, name[WALKERS - 1],
           end[WALKERS - 1]);

    pith_view_release(names);
    pith_view_release(ends);
    pith_device_close(device);
    return fabsf(spread - 5) < 0.25F ? EXIT_SUCCESS : EXIT_FAILURE;
}
