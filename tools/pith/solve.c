/* pith solve */
#include "commands.h"
#include "matrix_input.h"
#include "support/clock.h"
#include "support/output_file.h"
#include "support/terminal.h"
#include "support/text.h"

#include <limits.h>
#include <pith/pith.h>
#include <string.h>
#include <unistd.h>

enum { CHOICES = 3, MAX_RESTART = 1000 };
static const char *const method_names[CHOICES] = {
    [PITH_CG] = "cg", [PITH_BICGSTAB] = "bicgstab", [PITH_GMRES] = "gmres"};
static const char *const preconditioner_names[CHOICES] = {
    [PITH_NO_PRECONDITIONER] = "none", [PITH_JACOBI] = "jacobi", [PITH_SGS] = "sgs"};

static const option method_option = {
    "method", "NAME", .help = "cg, bicgstab or gmres; by default cg if A is symmetric, else gmres"};
static const option precond_option = {
    "precond", "NAME", .help = "none, jacobi or sgs; by default jacobi, unless A has a zero diagonal"};
static const option rtol_option = {"rtol", "R", .help = "stop when |b - A x| <= R |b|; by default 1e-8"};
static const option max_iter_option = {"max-iter", "N",
                                       .help = "give up after N iterations; by default 10000"};
static const option restart_option = {"restart", "N",
                                      .help = "iterations of gmres between restarts; by default 30"};
static const option rhs_option = {"rhs", "FILE",
                                  .help = "b, in Matrix Market; by default A times a vector of ones"};

enum { READ, SETUP, SOLVE, PHASES };

typedef struct job {
    const arguments *given;
    matrix_input in;
    pith_solver_options options;
    pith_view *b, *x;
    pith_solver *solver;
    bool zero_diagonal;
    double seconds[PHASES], clock, compile_seconds, shown;
} job;

static void job_drop(job *j)
{
    pith_solver_destroy(j->solver);
    pith_view_release(j->b);
    pith_view_release(j->x);
    matrix_input_drop(&j->in);
}

static outcome choose(const arguments *given, const option *wanted, const char *const *names, int *choice)
{
    const char *name = last_value(given, wanted);
    return name ? find_name(wanted->name, name, names, CHOICES, choice) : DONE;
}

static outcome read_options(const arguments *given, pith_solver_options *options)
{
    int method = PITH_CG, preconditioner = PITH_JACOBI, iterations;
    PITH_TRY(choose(given, &method_option, method_names, &method));
    PITH_TRY(choose(given, &precond_option, preconditioner_names, &preconditioner));
    PITH_TRY(count_value(given, &max_iter_option, INT_MAX, &iterations));
    PITH_TRY(count_value(given, &restart_option, MAX_RESTART, &options->restart));
    const char *rtol = last_value(given, &rtol_option);
    if (rtol && !(parse_number(rtol, &options->rtol) && options->rtol > 0))
        return REFUSAL("--rtol must be a number above 0, such as 1e-8, not '%s'", rtol);
    options->method = (pith_method)method;
    options->preconditioner = (pith_preconditioner)preconditioner;
    options->max_iterations = iterations;
    return DONE;
}

/* Compiling kernels for a GPU, which happens at their first use, is counted apart. */
static void end_phase(job *j, int phase)
{
    pith_device_usage usage = {0};
    const double now = clock_seconds();
    pith_device_get_usage(j->in.device, &usage);
    j->seconds[phase] = now - j->clock - (usage.compile_seconds - j->compile_seconds);
    j->compile_seconds = usage.compile_seconds;
    j->clock = clock_seconds();
}

/* Replaces a complex vector with its real parts. */
static pith_status keep_real_parts(const matrix_input *in, pith_view **vector)
{
    const pith_index n = pith_view_describe(*vector)->count;
    PITH_SCOPED(pith_view) *whole = PITH_KEEP(*vector);
    PITH_SCOPED(pith_view) *pairs = NULL;
    PITH_SCOPED(pith_view) *parts = NULL;
    PITH_TRY(pith_view_reinterpret(whole, PITH_F64, PITH_SHAPE(n, 2), &pairs));
    PITH_TRY(pith_view_slice(pairs, PITH_SLICES(pith_all(), pith_at(0)), &parts));
    PITH_TRY(pith_view_create(in->device, "b", PITH_F64, PITH_SHAPE(n), vector));
    return pith_deep_copy(*vector, parts);
}

/* The system is complex if either file is. Each is read once, since it may be a pipe. */
static outcome load_system(job *j, const char *name)
{
    const char *rhs = last_value(j->given, &rhs_option);
    pith_matrix_market_header header = {.field = "real"};
    const pith_matrix_market_options as_complex = {.type = PITH_CF64, .header = &header};
    if (rhs)
        PITH_TRY(outcome_of_input(comm_read_vector(&j->in, rhs, &as_complex, &j->b)));
    PITH_TRY(load_matrix(&j->in, name, strcmp(header.field, "complex") ? 0 : PITH_CF64));
    const pith_matrix_info *a = j->in.info;
    if (a->rows != a->cols)
        return REFUSAL("%s is not square: it has %ld rows and %ld columns", name, a->rows, a->cols);
    if (!rhs)
        return outcome_of(multiply_ones(&j->in, &j->b));
    if (header.rows * header.cols != a->rows)
        return REFUSAL("%s has %ld elements, but %s has %ld rows", rhs, header.rows * header.cols, name,
                       a->rows);
    return a->type == PITH_CF64 ? DONE : outcome_of(comm_agree_status(keep_real_parts(&j->in, &j->b)));
}

static pith_status find_hermitian(const matrix_input *in, bool *hermitian)
{
    *hermitian = true;
    return in->known_hermitian ? PITH_OK : comm_is_hermitian(in, hermitian);
}

static bool show_iteration(void *context, pith_index iteration, double residual)
{
    job *j = context;
    if (clock_seconds() - j->shown > 0.1) {
        show_progress("iteration %ld, residual %.2e", iteration, residual);
        j->shown = clock_seconds();
    }
    return true;
}

static outcome set_up(job *j)
{
    const matrix_input *in = &j->in;
    bool hermitian = true;
    PITH_TRY(outcome_of(comm_create_vector(in, "x", true, &j->x)));
    if (!last_value(j->given, &method_option))
        PITH_TRY(outcome_of(find_hermitian(in, &hermitian)));
    if (!hermitian)
        j->options.method = PITH_GMRES;
    j->options.monitor = comm_is_root() && isatty(STDERR_FILENO) ? show_iteration : NULL;
    j->options.context = j;

    /* All else has been checked, so a refusal can only be for the diagonal. */
    pith_status status = comm_create_solver(in, &j->options, &j->solver);
    j->zero_diagonal = status == PITH_ERROR_ARGUMENT;
    if (j->zero_diagonal && last_value(j->given, &precond_option))
        return REFUSAL("%s: %s; try --precond none", in->name, pith_error_message());
    if (j->zero_diagonal) {
        j->options.preconditioner = PITH_NO_PRECONDITIONER;
        status = comm_create_solver(in, &j->options, &j->solver);
    }
    return outcome_of(status);
}

static const char *advice(const job *j, pith_stop stop)
{
    bool hermitian = true;
    if (stop == PITH_STOP_NOT_FINITE)
        return "";
    if (j->options.method == PITH_CG && !find_hermitian(&j->in, &hermitian) && !hermitian)
        return "; CG needs a symmetric matrix, which this is not, so try --method gmres";
    if (j->options.method != PITH_GMRES && (stop == PITH_STOP_INDEFINITE || stop == PITH_STOP_BREAKDOWN))
        return "; try --method gmres";
    if (j->zero_diagonal)
        return "; a zero diagonal element rules out every preconditioner, so try a larger --restart with "
               "gmres";
    if (stop == PITH_STOP_MAX_ITERATIONS)
        return "; try a larger --max-iter, or another --precond or --method";
    if (stop == PITH_STOP_STAGNATED)
        return j->options.method == PITH_GMRES ? "; try a larger --restart or --rtol"
                                               : "; try a larger --rtol";
    return "";
}

static outcome write_solution(const job *j)
{
    const char *path = last_value(j->given, &result_option);
    PITH_SCOPED(output_file) file = {0};
    PITH_TRY(comm_agree(path && comm_is_root() ? output_open(&file, path) : DONE));
    if (path)
        PITH_TRY(outcome_of(comm_write_vector(&j->in, file.stream, j->x)));
    return output_commit(&file, 1);
}

static json_t *result_members(const job *j, const pith_solver_result *result)
{
    /* clang-format off */
    return matrix_report(&j->in, json_pack("{ss ss ss sI so s{sf sf sf sf}}",
        "method", method_names[j->options.method],
        "precond", preconditioner_names[j->options.preconditioner],
        "status", pith_stop_name(result->stop),
        "iterations", (json_int_t)result->iterations,
        "residual", finite_json(result->residual),
        "seconds", "read", j->seconds[READ], "setup", j->seconds[SETUP], "solve", j->seconds[SOLVE],
                   "compile", j->compile_seconds));
    /* clang-format on */
}

static outcome solve_and_report(job *j)
{
    pith_solver_result result;
    const pith_status solved = pith_solver_solve(j->in.queue, j->solver, j->b, j->x, &result);
    phrase cause = phrase_of("%s", pith_error_message());
    end_phase(j, SOLVE);
    clear_progress();
    if (!result.stop)
        return outcome_of(solved);
    outcome status = solved ? DONE : write_solution(j);
    if (!status && comm_is_root())
        status = deliver_report(j->given, result_members(j, &result));
    PITH_TRY(comm_agree(status));
    return solved ? FAILURE("%s%s", cause.text, advice(j, result.stop)) : DONE;
}

static outcome run_solve(const arguments *given)
{
    const argument *file = next_use(given, NULL, NULL);
    PITH_SCOPED(job) j = {.given = given};
    if (!file)
        return REFUSAL("solve: name a matrix; " MATRIX_OPERAND_HELP);
    PITH_TRY(read_options(given, &j.options));
    PITH_TRY(claim_matrix_files(given, file->text, last_value(given, &rhs_option)));
    PITH_TRY(open_matrix_input(given, &j.in));
    j.clock = j.shown = clock_seconds();
    PITH_TRY(load_system(&j, file->text));
    end_phase(&j, READ);
    PITH_TRY(set_up(&j));
    end_phase(&j, SETUP);
    return solve_and_report(&j);
}

const command solve_command = {
    .name = "solve",
    .operands = "FILE",
    .summary = "Solves A x = b for a sparse matrix",
    .max_operands = 1,
    .options = {&method_option, &precond_option, &rtol_option, &max_iter_option, &restart_option, &rhs_option,
                &result_option, &backend_option, &threads_option, &json_option},
    .examples =
        "  pith solve poisson3d:100\n"
        "  pith solve A.mtx --rhs b.mtx --method bicgstab --precond sgs -o x.mtx\n\n" MATRIX_OPERAND_HELP
        ".\n",
    .run = run_solve,
};
