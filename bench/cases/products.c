/* The sparse cases whose answer is a vector: a product, iterations of CG, and a whole solve. */
#include "cases/cases.h"
#include "cases/systems.h"

typedef struct {
    pith_queue *queue;
    host_matrix model;
    pith_matrix *a;
    pith_view *given, *answer; /* x and y of a product; b and x of a solve */
    pith_view *host_given, *host_answer;
    pith_solver *solver;
    pith_view *first_answer; /* of a solve, with which the later ones must agree */
    pith_view *near_null;
} job;

static void job_drop(job *j)
{
    pith_solver_destroy(j->solver);
    pith_matrix_release(j->a);
    host_matrix_drop(&j->model);
    pith_view *views[] = {j->given, j->answer, j->host_given, j->host_answer, j->first_answer, j->near_null};
    for (size_t k = 0; k < sizeof views / sizeof(pith_view *); k++)
        pith_view_release(views[k]);
}

static pith_status make_vectors(job *j)
{
    pith_device *device = pith_queue_device(j->queue);
    PITH_TRY(pith_view_create(device, "given", PITH_F64, PITH_SHAPE(j->model.cols), &j->given));
    PITH_TRY(pith_view_create(device, "answer", PITH_F64, PITH_SHAPE(j->model.rows), &j->answer));
    PITH_TRY(pith_view_mirror(j->given, pith_host(), &j->host_given));
    return pith_view_mirror(j->answer, pith_host(), &j->host_answer);
}

static pith_status reset(void *context, bool with_poison)
{
    const job *j = context;
    if (with_poison)
        PITH_TRY(pith_vector_fill(j->queue, j->answer, PITH_REAL(NAN)));
    return pith_queue_fence(j->queue);
}

/* `b` gives `run` and `check`. */
static outcome run_job(benchmark_run *run, const problem *p, job *j, cost work, benchmark b)
{
    PITH_TRY(outcome_of(pith_deep_copy(j->host_given, j->given)));
    task t = task_of(p);
    task_add_matrix(&t, j->a);
    task_add_view(&t, "given", j->given);
    task_add_view(&t, "answer", j->answer);
    return run_case(run, p, work, (benchmark){run->device, j, .run = b.run, .reset = reset, .check = b.check},
                    &t);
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
    PITH_TRY(outcome_of(pith_deep_copy(j->host_answer, j->answer)));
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

static outcome run_product(benchmark_run *run, problem *p)
{
    PITH_SCOPED(job) j = {.queue = pith_device_queue(run->device)};
    PITH_TRY(outcome_of(make_model(p, j.queue, &j.model)));
    PITH_TRY(outcome_of(pith_matrix_copy(j.queue, j.model.matrix, &j.a)));
    PITH_TRY(outcome_of(make_vectors(&j)));
    PITH_TRY(outcome_of(pith_random_fill_uniform(j.queue, j.given, 1, 0)));
    return run_job(run, p, &j, product_cost(&j.model), (benchmark){.run = multiply, .check = check_product});
}

/* ---- cg ---- */

static pith_status solve(void *context)
{
    const job *j = context;
    pith_solver_result ending = {0};
    PITH_TRY(pith_vector_fill(j->queue, j->answer, PITH_REAL(0)));
    const pith_status status = pith_solver_solve(j->queue, j->solver, j->given, j->answer, &ending);
    return ending.stop == PITH_STOP_MAX_ITERATIONS ? PITH_OK : status;
}

/* After any number of iterations from zero, the residual is orthogonal to x. */
static outcome check_solve(void *context)
{
    job *j = context;
    PITH_TRY(outcome_of(pith_deep_copy(j->host_answer, j->answer)));
    if (!j->first_answer) {
        PITH_TRY(outcome_of(
            pith_view_create(pith_host(), "first", PITH_F64, PITH_SHAPE(j->model.rows), &j->first_answer)));
        PITH_TRY(outcome_of(pith_deep_copy(j->first_answer, j->host_answer)));
    }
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

static outcome run_solve(benchmark_run *run, problem *p)
{
    PITH_SCOPED(job) j = {.queue = pith_device_queue(run->device)};
    const pith_solver_options options = {PITH_CG, PITH_JACOBI, .rtol = PITH_NO_RTOL,
                                         .max_iterations = whole(p, "iterations")};
    PITH_TRY(outcome_of(pith_matrix_generate(j.queue, PITH_POISSON_3D, whole(p, "side"), NULL, &j.a)));
    PITH_TRY(outcome_of(bring_to_host(j.a, &j.model)));
    PITH_TRY(outcome_of(make_vectors(&j)));
    PITH_TRY(outcome_of(pith_vector_fill(j.queue, j.answer, PITH_REAL(1))));
    PITH_TRY(outcome_of(pith_matrix_multiply(j.queue, PITH_REAL(1), j.a, j.answer, PITH_REAL(0), j.given)));
    PITH_TRY(outcome_of(pith_solver_create(j.queue, j.a, &options, &j.solver)));

    /* Besides its product, an iteration must read or write eleven vectors. */
    const cost product = product_cost(&j.model);
    const double rows = (double)j.model.rows, iterations = real(p, "iterations");
    const cost all = {.bytes = iterations * (product.bytes + 88 * rows),
                      .operations = iterations * (product.operations + 13 * rows)};
    return run_job(run, p, &j, all, (benchmark){.run = solve, .check = check_solve});
}

/* ---- solve, with its set-up ---- */

static pith_status set_up_and_solve(void *context)
{
    job *j = context;
    pith_solver_destroy(j->solver);
    PITH_TRY(
        pith_solver_create(j->queue, j->a, &(pith_solver_options){.near_null = j->near_null}, &j->solver));
    PITH_TRY(pith_vector_fill(j->queue, j->answer, PITH_REAL(0)));
    return pith_solver_solve(j->queue, j->solver, j->given, j->answer, NULL);
}

/* A peer stops by its running estimate of the residual, which may lie a little below the truth. */
static outcome check_residual(void *context)
{
    const job *j = context;
    PITH_TRY(outcome_of(pith_deep_copy(j->host_answer, j->answer)));
    const double *b = host_data(j->host_given), *x = host_data(j->host_answer);
    double squares = 0, left = 0;
#pragma omp parallel for reduction(+ : squares, left)
    for (pith_index row = 0; row < j->model.rows; row++) {
        double magnitude;
        const double residual = b[row] - row_product(&j->model, row, x, &magnitude);
        squares += b[row] * b[row];
        left += residual * residual;
    }
    return sqrt(left / squares) <= 1.5e-8 ? DONE : FAILURE("the residual is %g of b", sqrt(left / squares));
}

static outcome run_system(benchmark_run *run, problem *p)
{
    PITH_SCOPED(job) j = {.queue = pith_device_queue(run->device)};
    PITH_TRY(outcome_of(make_system(p, &j.model)));
    PITH_TRY(outcome_of(pith_matrix_copy(j.queue, j.model.matrix, &j.a)));
    PITH_TRY(outcome_of(make_vectors(&j)));
    PITH_TRY(outcome_of(pith_random_fill_normal(j.queue, j.given, 1, 0)));
    if (is_variant(p, "elast"))
        PITH_TRY(outcome_of(make_rigid_motions(run->device, shape_of_system(p).side, &j.near_null)));
    return run_job(run, p, &j, (cost){0}, (benchmark){.run = set_up_and_solve, .check = check_residual});
}

static const parameter system_parameters[] = {
    {"variant", "the system", .choices = {SYSTEM_NAMES}},
    {"unknowns", "roughly", {WHOLE, 100, 1e8}, .presets = {3000, 1e5, 2e6}},
    {0},
};

static const workload system_case = {"solve", "setting up and solving to 1e-8, for a random b",
                                     .parameters = system_parameters, .arrays = no_arrays,
                                     .cost = cost_before_making};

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
    {&product_case, run_product, "variant=stencil variant=power-law variant=long-row"},
    {&solve_case, run_solve, NULL},
    {&system_case, run_system,
     "variant=poisson2d variant=poisson3d variant=aniso variant=jump3d variant=elast"},
    {0},
};
