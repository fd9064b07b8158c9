/* Making a solver: its options, its preconditioner and all its work space. */
#include "runtime/core/backend.h"
#include "runtime/core/fenv.h"
#include "runtime/core/integers.h"
#include "runtime/core/status.h"
#include "solver/krylov/krylov.h"
#include "solver/krylov/step_kernels.h"

#include <math.h>
#include <stdlib.h>

enum { DEFAULT_ITERATIONS = 10000, DEFAULT_RESTART = 30, MAX_RESTART = 1000 };

static const pith_krylov *const methods[] = {
    [PITH_CG] = &pith_cg, [PITH_BICGSTAB] = &pith_bicgstab, [PITH_GMRES] = &pith_gmres};

static pith_status check_operator(const pith_operator *a)
{
    if (a->type < PITH_F32 || a->type > PITH_CF64)
        return pith_refuse("a solver needs values of type f32, f64, cf32 or cf64");
    if (a->size < 0)
        return pith_refuse("an operator's size must not be negative, but is %ld", a->size);
    if (!a->apply)
        return pith_refuse("an operator's apply is NULL");
    const pith_matrix_info *near = pith_matrix_describe(a->approximation);
    if (near && (near->rows != a->size || near->cols != a->size || near->type != a->type))
        return pith_refuse("the operator's approximation must be %ld x %ld, of %s", a->size, a->size,
                           pith_type_name(a->type));
    return PITH_OK;
}

static pith_status check_options(const pith_solver_options *o, const pith_operator *a)
{
    if ((unsigned)o->method > PITH_GMRES)
        return pith_refuse("%d is not a pith_method", (int)o->method);
    if ((unsigned)o->preconditioner > PITH_SGS)
        return pith_refuse("%d is not a pith_preconditioner", (int)o->preconditioner);
    if (o->preconditioner && o->precondition)
        return pith_refuse("give a preconditioner or a precondition function, not both");
    if (o->preconditioner && !a->approximation)
        return pith_refuse("Jacobi and Gauss-Seidel need a matrix, but the operator's approximation is NULL");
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

static void create_sum_views(pith_solver *s, pith_index k)
{
    pith_sum_views *views = &s->sum[k];
    const bool complex = pith_type_in(s->a.type, PITH_COMPLEX_TYPES);
    pith_view *whole = NULL;
    PITH_DO(s, pith_view_slice(s->sums, PITH_SLICES(pith_at(k)), &whole));
    PITH_DO(s, pith_view_reinterpret(whole, PITH_CF64, PITH_SHAPE(1), &views->factor));
    PITH_DO(s, pith_view_reinterpret(whole, PITH_F64, PITH_SHAPE(3), &views->all));
    PITH_DO(s, pith_view_slice(views->all, PITH_SLICES(pith_at(0)), &views->real));
    PITH_DO(s, pith_view_slice(views->all, PITH_SLICES(pith_at(2)), &views->squares));
    views->dot = pith_view_retain(complex ? views->factor : views->real);
    pith_view_release(whole);
}

static void create_work_space(pith_solver *s, pith_device *device)
{
    const int basis = s->method->has_basis ? s->options.restart : 0;
    const int vectors = s->method->vectors + basis, sums = PITH_PROJECTIONS + basis;
    s->vectors = calloc((size_t)vectors, sizeof(pith_view *));
    s->sum = calloc((size_t)sums, sizeof *s->sum);
    if (!s->vectors || !s->sum) {
        s->status = pith_out_of_memory();
        return;
    }
    s->vector_count = vectors;
    s->sum_count = sums;
    for (int k = 0; k < vectors; ++k)
        PITH_DO(
            s, pith_view_create(device, "solver's vector", s->a.type, PITH_SHAPE(s->a.size), &s->vectors[k]));
    PITH_DO(s, pith_view_create(device, "sums", PITH_TYPE(pith_sums), PITH_SHAPE(sums), &s->sums));
    for (int k = 0; k < sums; ++k)
        create_sum_views(s, k);
    PITH_DO(s, pith_view_create(device, "cycle", PITH_TYPE(pith_cycle), PITH_SHAPE(1), &s->cycle));
    if (basis > 0) {
        PITH_DO(s, pith_view_create(device, "rotations", PITH_TYPE(pith_rotation), PITH_SHAPE(basis),
                                    &s->rotations));
        PITH_DO(s, pith_view_create(device, "triangle", PITH_CF64, PITH_SHAPE(basis * (basis + 1) / 2),
                                    &s->triangle));
    }
    const pith_view_options pinned = {.pinned = true};
    PITH_DO(s, pith_view_create_with(device, "seen sums", PITH_F64, PITH_SHAPE(3), &pinned, &s->seen_sums));
    PITH_DO(s, pith_view_create_with(device, "seen cycle", PITH_TYPE(pith_cycle), PITH_SHAPE(1), &pinned,
                                     &s->seen_cycle));
}

pith_status pith_solver_create_distributed(pith_queue *queue, const pith_operator *a,
                                           const pith_solver_options *options,
                                           pith_distributed_range *distributed, pith_reference kept,
                                           pith_solver **solver)
{
    PITH_DEFAULT_FENV;
    const pith_solver_options given = options ? *options : (pith_solver_options){0};
    if (check_operator(a) || check_options(&given, a))
        return PITH_ERROR_ARGUMENT;
    pith_solver *s = malloc(sizeof *s);
    if (!s)
        return pith_out_of_memory();
    *s = (pith_solver){*a, with_defaults(given, a->type), .method = methods[given.method]};
    if (given.preconditioner)
        PITH_DO(s, pith_relaxation_create(queue, a->approximation, given.preconditioner,
                                          distributed ? distributed->first : 0, &s->relaxation));
    create_work_space(s, pith_queue_device(queue));
    const pith_status status = s->status;
    if (status) {
        pith_solver_destroy(s);
        return status;
    }
    s->range = distributed ? pith_local_range(distributed) : pith_range(0, a->size);
    s->distributed = distributed;
    s->kept = kept;
    *solver = s;
    return PITH_OK;
}

static void release_matrix(void *matrix)
{
    pith_matrix_release(matrix);
}

pith_status pith_solver_create_operator(pith_queue *queue, const pith_operator *a,
                                        const pith_solver_options *options, pith_solver **solver)
{
    if (solver)
        *solver = NULL;
    if (!queue || !a || !solver)
        return pith_refuse_null(!queue ? "queue" : !a ? "the operator" : "solver");
    const pith_reference kept = {a->approximation, release_matrix};
    const pith_status status = pith_solver_create_distributed(queue, a, options, NULL, kept, solver);
    if (!status)
        pith_matrix_retain(a->approximation);
    return status;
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
    pith_status status = pith_solver_create_operator(queue, &a, options, solver);
    if (status)
        return status;

    /* The first product analyses the matrix, which belongs to setting up. */
    status = multiply(matrix, queue, (*solver)->vectors[0], (*solver)->vectors[1]);
    if (!status)
        status = pith_queue_fence(queue);
    if (status) {
        pith_solver_destroy(*solver);
        *solver = NULL;
    }
    return status;
}

void pith_solver_destroy(pith_solver *solver)
{
    if (!solver)
        return;
    for (int k = 0; k < solver->vector_count; ++k)
        pith_view_release(solver->vectors[k]);
    for (pith_sum_views *views = solver->sum; views && views < solver->sum + solver->sum_count; ++views) {
        pith_view_release(views->dot);
        pith_view_release(views->real);
        pith_view_release(views->factor);
        pith_view_release(views->squares);
        pith_view_release(views->all);
    }
    pith_view_release(solver->sums);
    pith_view_release(solver->cycle);
    pith_view_release(solver->rotations);
    pith_view_release(solver->triangle);
    pith_view_release(solver->seen_sums);
    pith_view_release(solver->seen_cycle);
    pith_relaxation_release(&solver->relaxation);
    if (solver->kept.release)
        solver->kept.release(solver->kept.object);
    free(solver->vectors);
    free(solver->sum);
    free(solver);
}
