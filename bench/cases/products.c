/* The sparse cases whose answer is a vector: a product, and iterations of CG. */
#include "cases/cases.h"
#include "cases/models.h"

typedef struct {
    pith_queue *queue;
    host_matrix model;
    pith_matrix *a;
    pith_view *given, *answer; /* x and y of a product; b and x of a solve */
    pith_view *host_given, *host_answer;
    pith_solver *solver;
    pith_view *first_answer; /* of a solve, with which the later ones must agree */
} job;

static pith_status make_vectors(job *j)
{
    pith_device *device = pith_queue_device(j->queue);
    pith_status status = pith_view_create(device, "given", PITH_F64, PITH_SHAPE(j->model.cols), &j->given);
    if (!status)
        status = pith_view_create(device, "answer", PITH_F64, PITH_SHAPE(j->model.rows), &j->answer);
    if (!status)
        status = pith_view_mirror(j->given, pith_host(), &j->host_given);
    return status ? status : pith_view_mirror(j->answer, pith_host(), &j->host_answer);
}

static pith_status reset(void *context, bool with_poison)
{
    const job *j = context;
    pith_status status = with_poison ? pith_vector_fill(j->queue, j->answer, PITH_REAL(NAN)) : PITH_OK;
    return status ? status : pith_queue_fence(j->queue);
}

/* Holds the contest, unless `status` says that the job could not be made, and ends the job. */
static outcome hold_job(arena *a, contest c, pith_status status)
{
    job *j = c.context;
    if (!status)
        status = pith_deep_copy(j->host_given, j->given);
    if (!status) {
        c.task = task_of(c.problem);
        c.reset = reset;
        task_add_matrix(&c.task, j->a);
        task_add_view(&c.task, "given", j->given);
        task_add_view(&c.task, "answer", j->answer);
    }
    const outcome held = status ? outcome_of(status) : hold_contest(a, &c);
    pith_solver_destroy(j->solver);
    pith_matrix_release(j->a);
    pith_matrix_release(j->model.matrix);
    pith_view *views[] = {j->given, j->answer, j->host_given, j->host_answer, j->first_answer};
    for (size_t k = 0; k < sizeof views / sizeof(pith_view *); k++)
        pith_view_release(views[k]);
    return held;
}

/* Also gives the sum of the terms' magnitudes. */
static double row_product(const host_matrix *m, pith_index row, const double *x, double *magnitude)
{
    double sum = 0;
    *magnitude = 0;
    for (pith_index k = m->offsets[row]; k < m->offsets[row + 1]; k++) {
        sum += m->values[k] * x[m->columns[k]];
        *magnitude += fabs(m->values[k] * x[m->columns[k]]);
    }
    return sum;
}

/* The bytes of CSR with 32-bit offsets, x and y, whatever a contender really moves. */
static cost product_cost(const host_matrix *m)
{
    return (cost){.bytes = (double)(12 * m->entries + 12 * m->rows + 8 * m->cols),
                  .operations = 2 * (double)m->entries};
}

/* ---- spmv ---- */

static pith_status multiply(void *context)
{
    const job *j = context;
    return pith_matrix_multiply(j->queue, PITH_REAL(1), j->a, j->given, PITH_REAL(0), j->answer);
}

static outcome check_product(void *context)
{
    const job *j = context;
    if (outcome_of(pith_deep_copy(j->host_answer, j->answer)))
        return FAILED;
    const double *x = host_data(j->host_given), *y = host_data(j->host_answer);
    pith_index wrong = 0;
#pragma omp parallel for reduction(+ : wrong) schedule(dynamic, 256)
    for (pith_index row = 0; row < j->model.rows; row++) {
        double magnitude;
        const double expected = row_product(&j->model, row, x, &magnitude);
        wrong += !(fabs(y[row] - expected) <= 1e-13 * magnitude);
    }
    return wrong ? FAILURE("%ld of %ld rows are wrong", wrong, j->model.rows) : DONE;
}

static outcome hold_product(arena *a, problem *p)
{
    job j = {.queue = pith_device_queue(a->device)};
    pith_status status = make_model(p, j.queue, &j.model);
    if (!status)
        status = pith_matrix_copy(j.queue, j.model.matrix, &j.a);
    if (!status)
        status = make_vectors(&j);
    if (!status)
        status = pith_random_fill_uniform(j.queue, j.given, 1, 0);
    return hold_job(
        a, (contest){p, product_cost(&j.model), .context = &j, .run = multiply, .check = check_product},
        status);
}

/* ---- cg ---- */

static pith_status solve(void *context)
{
    const job *j = context;
    pith_solver_result result = {0};
    pith_status status = pith_vector_fill(j->queue, j->answer, PITH_REAL(0));
    if (!status)
        status = pith_solver_solve(j->queue, j->solver, j->given, j->answer, &result);
    return result.stop == PITH_STOP_MAX_ITERATIONS ? PITH_OK : status;
}

/* After any number of iterations from zero, the residual is orthogonal to x. */
static outcome check_solve(void *context)
{
    job *j = context;
    const bool is_first = !j->first_answer;
    pith_status status = pith_deep_copy(j->host_answer, j->answer);
    if (!status && is_first)
        status =
            pith_view_create(pith_host(), "first", PITH_F64, PITH_SHAPE(j->model.rows), &j->first_answer);
    if (!status && is_first)
        status = pith_deep_copy(j->first_answer, j->host_answer);
    if (status)
        return outcome_of(status);
    const double *b = host_data(j->host_given), *x = host_data(j->host_answer);
    const double *first = host_data(j->first_answer);
    double along_b = 0, along_residual = 0, squares = 0, difference = 0;
#pragma omp parallel for reduction(+ : along_b, along_residual, squares, difference)
    for (pith_index row = 0; row < j->model.rows; row++) {
        double magnitude;
        along_b += x[row] * b[row];
        along_residual += x[row] * (b[row] - row_product(&j->model, row, x, &magnitude));
        squares += x[row] * x[row];
        difference += (x[row] - first[row]) * (x[row] - first[row]);
    }
    if (!(fabs(along_residual) < 1e-8 * along_b))
        return FAILURE("x is not an iterate of CG: x'r is %g, and x'b %g", along_residual, along_b);
    const double apart = sqrt(difference / squares);
    return apart < 1e-8 ? DONE : FAILURE("x differs from Pith's by %g of its norm", apart);
}

static outcome hold_solve(arena *a, problem *p)
{
    job j = {.queue = pith_device_queue(a->device)};
    const pith_solver_options options = {
        .preconditioner = PITH_JACOBI, .rtol = 1e-300, .max_iterations = whole(p, "iterations")};
    pith_status status = pith_matrix_generate(j.queue, PITH_POISSON_3D, whole(p, "side"), NULL, &j.a);
    if (!status)
        status = bring_to_host(j.a, &j.model);
    if (!status)
        status = make_vectors(&j);
    if (!status)
        status = pith_vector_fill(j.queue, j.given, PITH_REAL(1));
    if (!status)
        status = pith_solver_create(j.queue, j.a, &options, &j.solver);

    /* Besides its product, an iteration must read or write eleven vectors. */
    const cost product = product_cost(&j.model);
    const double rows = (double)j.model.rows, iterations = real(p, "iterations");
    const cost all = {.bytes = iterations * (product.bytes + 88 * rows),
                      .operations = iterations * (product.operations + 13 * rows)};
    return hold_job(a, (contest){p, all, .context = &j, .run = solve, .check = check_solve}, status);
}

static const parameter product_parameters[] = {MODEL_PARAMETERS(26), {0}};

static const parameter solve_parameters[] = {
    {"side", "points on a side of the grid", {WHOLE, 16, 674}, .presets = {16, 100, 200}},
    {"iterations", "of one solve, which must not converge", {WHOLE, 1, 10000}, .presets = {10, 40, 40}},
    {0},
};

static const workload product_case = {"spmv", "the product of a sparse matrix and a vector",
                                      .parameters = product_parameters, .arrays = no_arrays,
                                      .cost = cost_before_making};

static const workload solve_case = {"cg", "iterations of Jacobi-CG on a 7-point Laplacian",
                                    .parameters = solve_parameters, .arrays = no_arrays,
                                    .cost = cost_before_making};

const bench_case product_cases[] = {
    {&product_case, hold_product, "variant=stencil variant=power-law variant=long-row"},
    {&solve_case, hold_solve, NULL},
    {0},
};
