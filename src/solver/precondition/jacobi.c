/* Jacobi: M is A's diagonal. */
#include "solver/precondition/jacobi.h"

#include "algorithms/operands.h"
#include "solver/precondition/jacobi_kernels.h"

pith_status pith_nonzero_diagonal(const pith_preconditioner_input *in, const char *name, pith_view **diagonal)
{
    const pith_operator *a = &in->a->base;
    PITH_SCOPED(pith_view) *d = NULL;
    pith_index zero = PITH_INDEX_MAX;
    PITH_TRY(pith_view_create(pith_queue_device(in->queue), "diagonal", a->type, PITH_SHAPE(a->size), &d));
    PITH_TRY(in->a->diagonal(a, in->queue, d));
    PITH_TRY(PITH_FOR_SCALAR(a->type, pith_first_zero, )(in->queue, pith_range(0, a->size), &zero, d));
    if (zero < a->size)
        return pith_refuse(
            "the matrix has a zero diagonal element in row %ld (counting from 0), and %s divides by it",
            in->inner->first + zero, name);
    *diagonal = PITH_KEEP(d);
    return PITH_OK;
}

static pith_status apply(void *diagonal, pith_queue *queue, pith_view *r, pith_view *z)
{
    const pith_view_info *d = pith_view_describe(diagonal);
    return PITH_FOR_SCALAR(d->type, pith_jacobi, )(queue, pith_range(0, d->count), diagonal, r, z);
}

static void release(void *diagonal)
{
    pith_view_release(diagonal);
}

pith_status pith_make_jacobi(const pith_preconditioner_input *in, pith_solver_preconditioner *m)
{
    pith_view *diagonal = NULL;
    PITH_TRY(pith_nonzero_diagonal(in, "Jacobi", &diagonal));
    *m = (pith_solver_preconditioner){apply, release, .context = diagonal, .diagonal = diagonal};
    return PITH_OK;
}
