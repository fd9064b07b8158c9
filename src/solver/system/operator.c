#include "solver/system/operator.h"

#include "runtime/core/status.h"

pith_status pith_multiply_by(void *matrix, pith_queue *queue, pith_view *x, pith_view *y)
{
    return pith_matrix_multiply(queue, PITH_REAL(1), matrix, x, PITH_REAL(0), y);
}

static pith_status diagonal(const pith_operator *a, pith_queue *queue, pith_view *elements)
{
    return pith_matrix_diagonal(queue, a->approximation, elements);
}

static pith_status block(const pith_operator *a, pith_queue *queue, pith_matrix **whole)
{
    (void)queue;
    *whole = pith_matrix_retain(a->approximation);
    return PITH_OK;
}

static void release(const pith_operator *a)
{
    pith_matrix_release(a->approximation);
}

pith_status pith_solver_operator_from(const pith_operator *given, pith_solver_operator *a)
{
    if (given->type < PITH_F32 || given->type > PITH_CF64)
        return pith_refuse("a solver needs values of type f32, f64, cf32 or cf64");
    if (given->size < 0)
        return pith_refuse("an operator's size must not be negative, but is %ld", given->size);
    if (!given->apply)
        return pith_refuse("an operator's apply is NULL");
    const pith_matrix_info *near = pith_matrix_describe(given->approximation);
    if (near && (near->rows != given->size || near->cols != given->size || near->type != given->type))
        return pith_refuse("the operator's approximation must be %ld x %ld, of %s", given->size, given->size,
                           pith_type_name(given->type));
    pith_matrix_retain(given->approximation);
    *a = near ? (pith_solver_operator){*given, diagonal, block, .release = release}
              : (pith_solver_operator){.base = *given};
    return PITH_OK;
}
