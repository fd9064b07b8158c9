/* Making a solver: its options and its work space. */
#include "runtime/core/fenv.h"
#include "runtime/core/integers.h"
#include "solver/krylov/step_kernels.h"
#include "solver/multigrid/coarsen.h"
#include "solver/precondition/chebyshev.h"
#include "solver/solver.h"

#include <math.h>

enum { DEFAULT_ITERATIONS = 10000, DEFAULT_RESTART = 30, MAX_RESTART = 1000, FEWEST_VECTORS = 3 };

static pith_status check_choices(const pith_solver_options *o, const pith_solver_operator *a)
{
    if (!pith_method_name(o->method))
        return pith_refuse("%d is not a pith_method", (int)o->method);
    if (!pith_preconditioner_name(o->preconditioner))
        return pith_refuse("%d is not a pith_preconditioner", (int)o->preconditioner);
    const bool needs_entries = o->preconditioner && o->preconditioner != PITH_NO_PRECONDITIONER;
    if (needs_entries && o->precondition)
        return pith_refuse("give a preconditioner or a precondition function, not both");
    if (o->method == PITH_DIRECT && (o->precondition || (o->preconditioner && o->preconditioner != PITH_LU)))
        return pith_refuse("the direct solve has its own factors, and takes no other preconditioner");
    if ((needs_entries || o->method == PITH_DIRECT) && !a->block)
        return pith_refuse("Pith's preconditioners and its direct solve need a matrix, but the operator's "
                           "approximation is NULL");
    return PITH_OK;
}

static pith_status check_multigrid(const pith_solver_options *o, const pith_operator *a, pith_index rows)
{
    if (o->degree < 0 || o->degree > PITH_HIGHEST_DEGREE)
        return pith_refuse("degree must be from 0 to %d, not %d", PITH_HIGHEST_DEGREE, o->degree);
    if (o->block_size < 0 || o->block_size > PITH_MOST_NEAR_NULL || (o->block_size && rows % o->block_size))
        return pith_refuse("block_size must be from 0 to %d and divide the %ld rows, but is %d",
                           PITH_MOST_NEAR_NULL, rows, o->block_size);
    if (!o->near_null)
        return PITH_OK;
    PITH_TRY(pith_check_columns("the options", "near_null", o->near_null, a->type, a->size, -1));
    const pith_index count = o->near_null->info.shape.extent[1];
    return count < 1 || count > PITH_MOST_NEAR_NULL
               ? pith_refuse("near_null must have from 1 to %d columns, not %ld", PITH_MOST_NEAR_NULL, count)
               : PITH_OK;
}

static pith_status check_options(const pith_solver_options *o, const pith_solver_operator *a,
                                 pith_index total)
{
    PITH_TRY(check_choices(o, a));
    PITH_TRY(check_multigrid(o, &a->base, a->rows ? total : a->base.size));
    if (!isfinite(o->rtol) || o->rtol < 0 || !isfinite(o->atol) || o->atol < 0)
        return pith_refuse("rtol and atol must be finite and not negative, but are %g and %g", o->rtol,
                           o->atol);
    if (o->max_iterations < 0)
        return pith_refuse("max_iterations must not be negative, but is %ld", o->max_iterations);
    if (o->restart < 0 || o->restart > MAX_RESTART)
        return pith_refuse("restart must be from 0 to %d, not %d", MAX_RESTART, o->restart);
    return PITH_OK;
}

static pith_solver_options with_defaults(pith_solver_options o, pith_type type)
{
    if (o.rtol == 0)
        o.rtol = pith_real_type(type) == PITH_F32 ? 1e-5 : 1e-8;
    if (o.max_iterations == 0)
        o.max_iterations = DEFAULT_ITERATIONS;
    o.restart = (int)pith_smaller(o.restart ? o.restart : DEFAULT_RESTART, o.max_iterations);
    return o;
}

pith_status pith_solver_make_room(pith_queue *queue, pith_solver *solver, const pith_krylov_method *method)
{
    pith_krylov *s = &solver->krylov;
    const int basis = method && method->bases ? solver->options.restart : 0;
    const int vectors = method ? method->vectors + method->bases * basis : FEWEST_VECTORS;
    if (method ? s->vector_count == vectors && s->sum_count == PITH_PROJECTIONS + basis : s->vector_count > 0)
        return PITH_OK;
    const pith_status status =
        pith_solver_agree(solver, pith_krylov_allocate(s, queue->device, vectors, basis), NULL);
    if (status)
        pith_krylov_free(s);
    return status;
}

static pith_status allocate(pith_device *device, pith_solver *s)
{
    const pith_operator *a = &s->scaled.given.base;
    PITH_TRY(check_options(&s->options, &s->scaled.given, s->krylov.inner.total));
    s->options = with_defaults(s->options, a->type);
    PITH_TRY(pith_view_create(device, "sizes of rows", PITH_F64, PITH_SHAPE(a->size), &s->row_sizes));
    PITH_TRY(pith_view_create(device, "best iterate", a->type, PITH_SHAPE(a->size), &s->best));
    return pith_view_create_with(device, "seen cycle", PITH_TYPE(pith_cycle), PITH_SHAPE(1),
                                 &(pith_view_options){.pinned = true}, &s->seen_cycle);
}

pith_status pith_solver_create_from(pith_queue *queue, pith_solver_operator a,
                                    pith_solver_inner_product inner, const pith_solver_options *options,
                                    pith_solver **solver)
{
    PITH_DEFAULT_FENV;
    PITH_SCOPED(pith_solver) *s = pith_allocate(1, sizeof *s);
    if (!s) {
        const pith_status status = inner.agree(inner.context, pith_out_of_memory(), NULL);
        pith_solver_operator_drop(&a);
        pith_solver_inner_product_drop(&inner);
        return status;
    }
    s->options = options ? *options : (pith_solver_options){0};
    pith_view_retain(s->options.near_null);
    s->scaled = (pith_scaled){a, &s->krylov.inner, .factor = 1};
    s->krylov = (pith_krylov){pith_scaled_operator(&s->scaled), .inner = inner};
    PITH_TRY(pith_solver_agree(s, allocate(pith_queue_device(queue), s), NULL));

    /* An operator may not be ready to be applied, but what is made from its approximation alone can be made
     * now. */
    const pith_preconditioner chosen = s->options.preconditioner;
    if (a.is_matrix || (chosen && chosen != PITH_CHEBYSHEV))
        PITH_TRY(pith_solver_start_over(queue, s, PITH_MAKE_ANEW));
    *solver = PITH_KEEP(s);
    return PITH_OK;
}

static pith_status create(pith_queue *queue, const pith_operator *a, bool is_matrix,
                          const pith_solver_options *options, pith_solver **solver)
{
    pith_solver_operator checked;
    PITH_TRY(pith_solver_operator_from(a, &checked));
    checked.is_matrix = is_matrix;
    return pith_solver_create_from(queue, checked, pith_local_inner_product(a->size), options, solver);
}

pith_status pith_solver_create_operator(pith_queue *queue, const pith_operator *a,
                                        const pith_solver_options *options, pith_solver **solver)
{
    if (solver)
        *solver = NULL;
    if (!queue || !a || !solver)
        return pith_refuse_null(!queue ? "queue" : !a ? "the operator" : "solver");
    PITH_TRY(pith_check_recordable(__func__, queue));
    return create(queue, a, false, options, solver);
}

pith_status pith_solver_create(pith_queue *queue, pith_matrix *matrix, const pith_solver_options *options,
                               pith_solver **solver)
{
    if (solver)
        *solver = NULL;
    if (!queue || !matrix || !solver)
        return pith_refuse_null(!queue ? "queue" : !matrix ? "matrix" : "solver");
    PITH_TRY(pith_check_recordable(__func__, queue));
    const pith_matrix_info *info = pith_matrix_describe(matrix);
    if (info->rows != info->cols)
        return pith_refuse("the matrix is not square: it has %ld rows and %ld columns", info->rows,
                           info->cols);
    const pith_operator a = {info->type, info->rows, pith_multiply_by, .approximation = matrix,
                             .context = matrix};
    return create(queue, &a, true, options, solver);
}

pith_status pith_solver_refresh(pith_queue *queue, pith_solver *solver)
{
    PITH_DEFAULT_FENV;
    if (!solver)
        return pith_refuse_null("solver");
    PITH_TRY(pith_solver_agree(
        solver, pith_check_array(__func__, queue, "the solver", solver->best, PITH_SCALAR_TYPES), NULL));
    return pith_solver_start_over(queue, solver, PITH_REFRESH);
}

void pith_solver_destroy(pith_solver *solver)
{
    if (!solver)
        return;
    pith_view *const views[] = {solver->options.near_null, solver->scaled.halfway, solver->row_sizes,
                                solver->best, solver->seen_cycle};
    for (size_t k = 0; k < sizeof views / sizeof(pith_view *); ++k)
        pith_view_release(views[k]);
    pith_krylov_free(&solver->krylov);
    pith_solver_preconditioner_drop(&solver->krylov.m);
    pith_solver_operator_drop(&solver->scaled.given);
    pith_solver_inner_product_drop(&solver->krylov.inner);
    free(solver);
}
