/* Runs five kernels on the default device, and succeeds if their answer is right. */
#include "five_kernels.h"

enum { ROWS = 100, COLS = 70, N = ROWS * COLS };

int main(void)
{
    pith_device *device = NULL;
    pith_view *x = NULL;
    pith_view *y = NULL;
    double sum = 0;
    bool failed = pith_device_open(NULL, &device) ||
                  pith_view_create(device, "x", PITH_F64, PITH_SHAPE(N), &x) ||
                  pith_view_create(device, "y", PITH_F64, PITH_SHAPE(N), &y);
    pith_queue *queue = pith_device_queue(device);
    const pith_policy all = pith_range(0, N);
    failed = failed || ramp(queue, all, x) || unit_circle(queue, all, x, y) || axpy(queue, all, 2, x, y) ||
             center_rows(queue, pith_league(ROWS, PITH_AUTO), COLS, y) || dot(queue, all, &sum, x, y);
    if (failed)
        fprintf(stderr, "%s\n", pith_error_message());
    pith_view_release(x);
    pith_view_release(y);
    pith_device_close(device);
    return failed || !(fabs(sum - 8 * N) < 1e-6);
}
