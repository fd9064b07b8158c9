/* Making a solver: its options, its preconditioner and all its work space. */
#include "solver/create.h"

#include "runtime/core/fenv.h"
#include "runtime/core/integers.h"
#include "solver/krylov/step_kernels.h"

#include <math.h>

enum { DEFAULT_ITERATIONS = 10000, DEFAULT_RESTART = 30, MAX_RESTART = 1000 };

static const pith_krylov_method *const methods[] = {
    [PITH_CG] = &pith_cg, [PITH_BICGSTAB] = &pith_bicgstab, [PITH_GMRES] = &pith_gmres};

static pith_status check_options(const pith_solver_options *o, const pith_solver_operator *a)
{
    if ((size_t)o->method >= sizeof methods / sizeof(pith_krylov_method *))
        return pith_refuse("%d is not a pith_method", (int)o->method);
    PITH_TRY(pith_check_preconditioner(o, a));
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

static pith_status set_up(pith_queue *queue, pith_solver *s)
{
    pith_krylov *k = &s->krylov;
    pith_device *device = pith_queue_device(queue);
    const pith_view_options pinned = {.pinned = true};
    PITH_TRY(check_options(&s->options, &k->a));
    s->options = with_defaults(s->options, k->a.base.type);
    s->method = methods[s->options.method];
    PITH_TRY(
        pith_make_preconditioner(&(pith_preconditioner_input){queue, &k->a, &k->inner, &s->options}, &k->m));
    PITH_TRY(
        pith_krylov_allocate(k, device, s->method->vectors, s->method->has_basis ? s->options.restart : 0));
    PITH_TRY(pith_view_create_with(device, "seen sums", PITH_F64, PITH_SHAPE(3), &pinned, &s->seen_sums));
    return pith_view_create_with(device, "seen cycle", PITH_TYPE(pith_cycle), PITH_SHAPE(1), &pinned,
                                 &s->seen_cycle);
}

pith_status pith_solver_create_from(pith_queue *queue, pith_solver_operator a,
                                    pith_solver_inner_product inner, const pith_solver_options *options,
                                    pith_solver **solver)
{
    PITH_DEFAULT_FENV;
    PITH_SCOPED(pith_solver) *s = pith_allocate(1, sizeof *s);
    pith_krylov krylov = {.a = a, .inner = inner};
    if (!s) {
        pith_krylov_drop(&krylov);
        return pith_out_of_memory();
    }
    *s = (pith_solver){options ? *options : (pith_solver_options){0}, .krylov = krylov};
    PITH_TRY(set_up(queue, s));
    *solver = PITH_KEEP(s);
    return PITH_OK;
}

pith_status pith_solver_create_operator(pith_queue *queue, const pith_operator *a,
                                        const pith_solver_options *options, pith_solver **solver)
{
    if (solver)
        *solver = NULL;
    if (!queue || !a || !solver)
        return pith_refuse_null(!queue ? "queue" : !a ? "the operator" : "solver");
    pith_solver_operator checked;
    PITH_TRY(pith_solver_operator_from(a, &checked));
    return pith_solver_create_from(queue, checked, pith_local_inner_product(a->size), options, solver);
}

static pith_status multiply(void *matrix, pith_queue *queue, pith_view *x, pith_view *y)
{
    return pith_matrix_multiply(queue, PITH_REAL(1), matrix, x, PITH_REAL(0), y);
}

pith_status pith_solver_create(pith_queue *queue, pith_matrix *matrix, const pith_solver_options *options,
                               pith_solver **solver)
{
    if (solver)
        *solver = NULL;
    if (!queue || !matrix || !solver)
        return pith_refuse_null(!queue ? "queue" : !matrix ? "matrix" : "solver");
    const pith_matrix_info *info = pith_matrix_describe(matrix);
    if (info->rows != info->cols)
        return pith_refuse("the matrix is not square: it has %ld rows and %ld columns", info->rows,
                           info->cols);
    const pith_operator a = {info->type, info->rows, multiply, .approximation = matrix, .context = matrix};
    PITH_SCOPED(pith_solver) *s = NULL;
    PITH_TRY(pith_solver_create_operator(queue, &a, options, &s));

    /* The first product analyses the matrix, which belongs to setting up. */
    PITH_TRY(multiply(matrix, queue, s->krylov.vectors[0], s->krylov.vectors[1]));
    PITH_TRY(pith_queue_fence(queue));
    *solver = PITH_KEEP(s);
    return PITH_OK;
}

void pith_solver_destroy(pith_solver *solver)
{
    if (!solver)
        return;
    pith_view_release(solver->seen_sums);
    pith_view_release(solver->seen_cycle);
    pith_krylov_drop(&solver->krylov);
    free(solver);
}
