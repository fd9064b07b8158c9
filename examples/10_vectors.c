/* Vector arithmetic with no kernel of one's own: remove from v its component along u. */
#include "check.h"

#include <math.h>

int main(void)
{
    enum { N = 100000 };
    pith_device *device;
    pith_view *u, *v;
    pith_scalar along, left;
    double length;
    check(pith_device_open(NULL, &device));
    pith_queue *queue = pith_device_queue(device);
    check(pith_view_create(device, "u", PITH_F64, PITH_SHAPE(N), &u));
    check(pith_view_create(device, "v", PITH_F64, PITH_SHAPE(N), &v));
    check(pith_vector_fill(queue, u, PITH_REAL(1e200))); /* whose square overflows, but not its norm */
    check(pith_random_fill_uniform(queue, v, 2024, 0));

    check(pith_vector_norm(queue, &length, u));
    check(pith_vector_scale(queue, u, PITH_REAL(1 / length)));
    check(pith_vector_dot(queue, &along, u, v));
    check(pith_vector_axpy(queue, v, PITH_REAL(-along.re), u));

    check(pith_vector_dot(queue, &left, u, v));
    printf("v had %.6f along u, and now has %.1e\n", along.re, left.re);

    pith_view_release(u);
    pith_view_release(v);
    pith_device_close(device);
    return along.re > 150 && fabs(left.re) < 1e-12 ? EXIT_SUCCESS : EXIT_FAILURE;
}
