/* Regions, which name the parts of a program. Run it with PITH_PROFILE=1, or with PITH_TRACE=trace.json. */
#include "15_profile.h"
#include "check.h"

int main(void)
{
    enum { N = 1 << 18, STEPS = 20 };
    static double start[N];
    pith_device *device;
    pith_view *heat, *next;
    check(pith_device_open(NULL, &device));
    pith_queue *queue = pith_device_queue(device);

    pith_region_begin("set up");
    start[N / 2] = 1;
    check(pith_view_create(device, "heat", PITH_F64, PITH_SHAPE(N), &heat));
    check(pith_view_create(device, "next", PITH_F64, PITH_SHAPE(N), &next));
    check(pith_view_write(heat, PITH_F64, N, start));
    pith_region_end();

    bool conserved = true;
    pith_region_begin("simulate");
    for (int step = 2; step <= STEPS; step += 2) {
        check(diffuse(queue, pith_range(1, N - 1), heat, next));
        check(diffuse(queue, pith_range(1, N - 1), next, heat));
        if (step % 10 == 0) {
            double sum;
            pith_region_begin("audit");
            check(total_heat(queue, pith_range(0, N), &sum, heat));
            pith_region_end();
            printf("after %d steps the heat is %g\n", step, sum);
            conserved &= sum == 1;
        }
    }
    pith_region_end();

    pith_view_release(heat);
    pith_view_release(next);
    pith_device_close(device);
    return conserved ? EXIT_SUCCESS : EXIT_FAILURE;
}
