/* A sparse matrix from CSR arrays, and products with it and with its transpose. */
#include "check.h"

int main(void)
{
    /* 1 0 2
     * 0 3 0 */
    const int64_t offsets[] = {0, 2, 3};
    const int32_t columns[] = {0, 2, 1};
    const double values[] = {1, 2, 3};
    double result[3];
    pith_device *device;
    pith_matrix *a;
    pith_view *x, *y;
    check(pith_device_open(NULL, &device));
    pith_queue *queue = pith_device_queue(device);
    check(pith_matrix_create(queue, 2, 3, offsets, columns, PITH_F64, values, &a));
    check(pith_view_create(device, "x", PITH_F64, PITH_SHAPE(3), &x));
    check(pith_view_create(device, "y", PITH_F64, PITH_SHAPE(2), &y));

    check(pith_vector_fill(queue, x, PITH_REAL(1)));
    check(pith_matrix_multiply(queue, PITH_REAL(1), a, x, PITH_REAL(0), y));            /* y = A x */
    check(pith_matrix_multiply_transposed(queue, PITH_REAL(1), a, y, PITH_REAL(1), x)); /* x += A^T y */

    check(pith_view_read(x, PITH_F64, 3, result));
    printf("(I + A^T A) times ones is (%g, %g, %g)\n", result[0], result[1], result[2]);

    pith_view_release(x);
    pith_view_release(y);
    pith_matrix_release(a);
    pith_device_close(device);
    return result[0] == 4 && result[1] == 10 && result[2] == 7 ? EXIT_SUCCESS : EXIT_FAILURE;
}
