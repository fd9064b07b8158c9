/* MKL's inspector-executor product, with 32-bit offsets, optimised for many calls; and its product of
 * two matrices, whose rows it leaves unsorted. */
#include "mkl_peer.h"

#include <mkl_spblas.h>

typedef struct {
    sparse_matrix_t matrix, square;
    MKL_INT offsets[];
} product;

static const struct matrix_descr general = {.type = SPARSE_MATRIX_TYPE_GENERAL};

static const char *failure(sparse_status_t status)
{
    static char message[32];
    snprintf(message, sizeof message, "MKL's status is %d", (int)status);
    return status ? message : NULL;
}

static const char *describe(task *t)
{
    const int64_t rows = task_whole(t, "rows"), *offsets = task_array(t, "offsets");
    product *p = t->state = calloc(1, sizeof *p + (size_t)(rows + 1) * sizeof(MKL_INT));
    if (!p)
        return "out of memory";
    for (int64_t row = 0; row <= rows; row++)
        p->offsets[row] = (MKL_INT)offsets[row];
    return failure(mkl_sparse_d_create_csr(&p->matrix, SPARSE_INDEX_BASE_ZERO, (MKL_INT)rows,
                                           (MKL_INT)task_whole(t, "cols"), p->offsets, p->offsets + 1,
                                           task_array(t, "columns"), task_array(t, "values")));
}

static const char *prepare(task *t)
{
    enum { MANY_CALLS = 1000000 };
    const char *error = describe(t);
    if (error)
        return error;
    const product *p = t->state;
    sparse_status_t status =
        mkl_sparse_set_mv_hint(p->matrix, SPARSE_OPERATION_NON_TRANSPOSE, general, MANY_CALLS);
    if (!status)
        status = mkl_sparse_set_memory_hint(p->matrix, SPARSE_MEMORY_AGGRESSIVE);
    return failure(status ? status : mkl_sparse_optimize(p->matrix));
}

static const char *multiply(task *t)
{
    const product *p = t->state;
    const sparse_status_t status = mkl_sparse_d_mv(SPARSE_OPERATION_NON_TRANSPOSE, 1, p->matrix, general,
                                                   task_array(t, "given"), 0, task_array(t, "answer"));
    return status ? failure(status) : NULL;
}

static const char *deliver_square(task *t)
{
    const product *p = t->state;
    sparse_index_base_t base;
    MKL_INT rows, cols, *begins, *ends, *columns;
    double *values;
    const sparse_status_t status =
        mkl_sparse_d_export_csr(p->square, &base, &rows, &cols, &begins, &ends, &columns, &values);
    if (status || ends[rows - 1] != task_whole(t, "answer.entries"))
        return status ? failure(status) : "its product has another number of entries";
    int64_t *offsets = task_array(t, "answer.offsets");
    for (MKL_INT row = 0; row < rows; row++)
        offsets[row + 1] = ends[row];
    memcpy(task_array(t, "answer.columns"), columns, (size_t)offsets[rows] * sizeof *columns);
    memcpy(task_array(t, "answer.values"), values, (size_t)offsets[rows] * sizeof *values);
    return NULL;
}

/* Freeing the product before is not timed, as it is not for Pith. */
static const char *square(task *t)
{
    product *p = t->state;
    if (p->square)
        mkl_sparse_destroy(p->square);
    t->deliver = deliver_square;
    const double start = dsecnd();
    const sparse_status_t status =
        mkl_sparse_spmm(SPARSE_OPERATION_NON_TRANSPOSE, p->matrix, p->matrix, &p->square);
    t->own_seconds = dsecnd() - start;
    return failure(status);
}

static void release(task *t)
{
    product *p = t->state;
    if (p && p->square)
        mkl_sparse_destroy(p->square);
    if (p && p->matrix)
        mkl_sparse_destroy(p->matrix);
    free(p);
}

static const routine routines[] = {
    {"spmv", NULL, multiply, prepare, release}, {"spgemm", NULL, square, describe, release}, {0}};

const peer bench_peer = {routines, .start = start_mkl};
