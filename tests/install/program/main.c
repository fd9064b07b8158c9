/* A user's program. It launches its own kernels and one of the library's, and reads a file, which needs zlib.
 */
#include "kernels.h"

#include <string.h>

int main(void)
{
    enum { N = 1000 };
    pith_device *device;
    pith_view *x = NULL, *absent;
    int64_t loose = -1;
    pith_scalar sum = PITH_REAL(0);
    if (pith_device_open(NULL, &device))
        return puts(pith_error_message()), 1;
    pith_queue *queue = pith_device_queue(device);
    const bool ran = !pith_view_create(device, "x", PITH_F64, PITH_SHAPE(N), &x) &&
                     !count_up(queue, pith_range(0, N), x) && !pith_vector_sum(queue, &sum, x) &&
                     !count_loose(queue, pith_range(0, N), &loose, 1 + 1.0 / (1 << 30), x) &&
                     pith_matrix_market_read_vector(queue, "absent.mtx", NULL, &absent) == PITH_ERROR_FILE;
    printf("Pith %s on %s: sum %g, loose %d\n", pith_version(), pith_device_describe(device)->backend, sum.re,
           (int)loose);
    if (!ran)
        puts(pith_error_message());
    pith_view_release(x);
    pith_device_close(device);
    return !ran || strcmp(pith_version(), PITH_VERSION) != 0;
}
