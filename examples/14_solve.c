/* From a Matrix Market file to a solution: A x = b for b of all ones, with x on standard output. */
#include "check.h"

int main(int argc, char **argv)
{
    pith_device *device;
    pith_matrix *a;
    pith_view *b, *x;
    pith_solver *solver;

    check(pith_device_open(NULL, &device));
    pith_queue *queue = pith_device_queue(device);
    check(pith_matrix_market_read(queue, argc > 1 ? argv[1] : "examples/14_solve.mtx", NULL, &a));
    const pith_matrix_info *info = pith_matrix_describe(a);
    check(pith_view_create(device, "b", info->type, PITH_SHAPE(info->rows), &b));
    check(pith_view_create(device, "x", info->type, PITH_SHAPE(info->rows), &x));
    check(pith_vector_fill(queue, b, PITH_REAL(1)));
    check(pith_solver_create(queue, a, NULL, &solver));  /* with no options, Pith chooses the method */
    check(pith_solver_solve(queue, solver, b, x, NULL)); /* fails unless the true residual is small */
    check(pith_matrix_market_write_vector(queue, stdout, x));

    pith_solver_destroy(solver);
    pith_view_release(b);
    pith_view_release(x);
    pith_matrix_release(a);
    pith_device_close(device);
    return EXIT_SUCCESS;
}
