/* A loop over a range: y += 2 x, on whichever device PITH_DEVICE names, or else the fastest. */
#include "01_for.h"
#include "check.h"

int main(void)
{
    enum { N = 1000 };
    pith_device *device;
    pith_view *x, *y;
    check(pith_device_open(NULL, &device));
    check(pith_view_create(device, "x", PITH_F64, PITH_SHAPE(N), &x));
    check(pith_view_create(device, "y", PITH_F64, PITH_SHAPE(N), &y));

    pith_queue *queue = pith_device_queue(device);
    check(ramp(queue, pith_range(0, N), x));
    check(axpy(queue, pith_range(0, N), 2.0, x, y));

    double result[N];
    check(pith_view_read(y, PITH_F64, N, result));
    printf("y[%d] = %g on %s\n", N - 1, result[N - 1], pith_device_describe(device)->model);

    pith_view_release(x);
    pith_view_release(y);
    pith_device_close(device);
    return result[N - 1] == 2.0 * (N - 1) ? EXIT_SUCCESS : EXIT_FAILURE;
}
