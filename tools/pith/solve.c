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

enum { METHODS = PITH_DIRECT + 1, PRECONDITIONERS = PITH_LU + 1, MAX_RESTART = 1000, MAX_BLOCK = 64 };

static const option method_option = {
    "method", "NAME", .help = "cg, minres, bicgstab, gmres, fgmres or direct; by default Pith chooses"};
static const option precond_option = {
    "precond", "NAME", .help = "none, jacobi, sgs, chebyshev, ilu, ic, amg or lu; by default Pith chooses"};
static const option rtol_option = {
    "rtol", "R", .help = "stop when |b - A x| <= R |b|; by default 1e-8, unless --atol is given"};
static const option atol_option = {"atol", "A", .help = "stop when |b - A x| <= A"};
static const option block_option = {"block-size", "N",
                                    .help = "unknowns of a node, for amg; by default as the pattern shows"};
static const option guess_option = {"guess", "FILE",
                                    .help = "the first x, in Matrix Market; by default zeros"};
static const option history_option = {"history", .help = "add each iteration's residual to the JSON"};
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
    json_t *history; /* or NULL */
    bool shows_progress, lacks_memory;
    double seconds[PHASES], clock, compile_seconds, shown;
} job;

static void job_drop(job *j)
{
    pith_solver_destroy(j->solver);
    json_decref(j->history);
    pith_view_release(j->b);
    pith_view_release(j->x);
    matrix_input_drop(&j->in);
}

static outcome read_choices(const arguments *given, pith_solver_options *options)
{
    const char *methods[METHODS], *preconditioners[PRECONDITIONERS];
    for (int k = 0; k < METHODS; k++)
        methods[k] = pith_method_name((pith_method)k);
    for (int k = 0; k < PRECONDITIONERS; k++)
        preconditioners[k] = pith_preconditioner_name((pith_preconditioner)k);
    const char *method = last_value(given, &method_option),
               *preconditioner = last_value(given, &precond_option);
    int chosen[2] = {0};
    PITH_TRY(method ? find_name(method_option.name, method, methods, METHODS, &chosen[0]) : DONE);
    PITH_TRY(preconditioner ? find_name(precond_option.name, preconditioner, preconditioners, PRECONDITIONERS,
                                        &chosen[1])
                            : DONE);
    options->method = (pith_method)chosen[0];
    options->preconditioner = (pith_preconditioner)chosen[1];
    return DONE;
}

static outcome read_tolerance(const arguments *given, const option *which, double *tolerance)
{
    const char *text = last_value(given, which);
    if (text && !(parse_number(text, tolerance) && *tolerance > 0))
        return REFUSAL("--%s must be a number above 0, such as 1e-8, not '%s'", which->name, text);
    return DONE;
}

static outcome read_options(const arguments *given, pith_solver_options *options)
{
    int iterations;
    PITH_TRY(read_choices(given, options));
    PITH_TRY(count_value(given, &max_iter_option, INT_MAX, &iterations));
    PITH_TRY(count_value(given, &restart_option, MAX_RESTART, &options->restart));
    PITH_TRY(count_value(given, &block_option, MAX_BLOCK, &options->block_size));
    PITH_TRY(read_tolerance(given, &atol_option, &options->atol));
    options->rtol = options->atol > 0 ? PITH_NO_RTOL : 0;
    options->max_iterations = iterations;
    return read_tolerance(given, &rtol_option, &options->rtol);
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

/* A vector that the user may give. It is read as complex, since the system's type depends on all its files.
 */
typedef struct given_vector {
    const char *path;
    pith_view **view;
    pith_matrix_market_header header;
} given_vector;

static outcome fit_vector(const job *j, const char *name, const given_vector *v)
{
    const pith_matrix_info *a = j->in.info;
    if (v->header.rows * v->header.cols != a->rows)
        return REFUSAL("%s has %ld elements, but %s has %ld rows", v->path, v->header.rows * v->header.cols,
                       name, a->rows);
    return a->type == PITH_CF64 ? DONE : outcome_of(comm_agree_status(keep_real_parts(&j->in, v->view)));
}

/* The system is complex if any file is. Each is read once, since it may be a pipe. */
static outcome load_system(job *j, const char *name)
{
    given_vector vectors[] = {{last_value(j->given, &rhs_option), .view = &j->b},
                              {last_value(j->given, &guess_option), .view = &j->x}};
    bool is_complex = false;
    for (given_vector *v = vectors; v < vectors + 2; v++) {
        const pith_matrix_market_options as_complex = {.type = PITH_CF64, .header = &v->header};
        if (v->path)
            PITH_TRY(outcome_of_input(comm_read_vector(&j->in, v->path, &as_complex, v->view)));
        is_complex |= v->path && !strcmp(v->header.field, "complex");
    }
    PITH_TRY(load_matrix(&j->in, name, is_complex ? PITH_CF64 : 0));
    const pith_matrix_info *a = j->in.info;
    if (a->rows != a->cols)
        return REFUSAL("%s is not square: it has %ld rows and %ld columns", name, a->rows, a->cols);
    PITH_TRY(j->b ? fit_vector(j, name, &vectors[0]) : outcome_of(multiply_ones(&j->in, &j->b)));
    return j->x ? fit_vector(j, name, &vectors[1]) : outcome_of(comm_create_vector(&j->in, "x", true, &j->x));
}

static bool note_iteration(void *context, pith_index iteration, double residual)
{
    job *j = context;
    j->lacks_memory |= j->history && json_array_append_new(j->history, finite_json(residual));
    if (j->shows_progress && clock_seconds() - j->shown > 0.1) {
        show_progress("iteration %ld, residual %.2e", iteration, residual);
        j->shown = clock_seconds();
    }
    return true;
}

static outcome set_up(job *j)
{
    j->shows_progress = comm_is_root() && isatty(STDERR_FILENO);
    if (last_value(j->given, &history_option) && comm_is_root())
        j->lacks_memory = !(j->history = json_array());
    j->options.monitor = j->shows_progress || j->history ? note_iteration : NULL;
    j->options.context = j;
    if (j->shows_progress)
        show_progress("setting up");
    const pith_status status = comm_create_solver(&j->in, &j->options, &j->solver);
    clear_progress();
    return status == PITH_ERROR_ARGUMENT ? REFUSAL("%s: %s", j->in.name, pith_error_message())
                                         : outcome_of(status);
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
    return matrix_report(&j->in, json_pack("{ss ss ss ss sI so s{sf sf sf sf} sO*}",
        "method", pith_method_name(result->method),
        "precond", pith_preconditioner_name(result->preconditioner),
        "reason", result->reason,
        "status", pith_stop_name(result->stop),
        "iterations", (json_int_t)result->iterations,
        "residual", finite_json(result->residual),
        "seconds", "read", j->seconds[READ], "setup", j->seconds[SETUP], "solve", j->seconds[SOLVE],
                   "compile", j->compile_seconds,
        "history", j->history));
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
        status = j->lacks_memory ? OUT_OF_MEMORY() : deliver_report(j->given, result_members(j, &result));
    PITH_TRY(comm_agree(status));
    return solved ? FAILURE("%s", cause.text) : DONE;
}

static outcome run_solve(const arguments *given)
{
    const argument *file = next_use(given, NULL, NULL);
    PITH_SCOPED(job) j = {.given = given};
    if (!file)
        return REFUSAL("solve: name a matrix; " MATRIX_OPERAND_HELP);
    PITH_TRY(read_options(given, &j.options));
    PITH_TRY(claim_matrix_files(given, file->text, last_value(given, &rhs_option),
                                last_value(given, &guess_option)));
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
    .options = {&method_option, &precond_option, &rtol_option, &atol_option, &max_iter_option,
                &restart_option, &block_option, &rhs_option, &guess_option, &history_option, &result_option,
                &backend_option, &threads_option, &json_option},
    .examples =
        "  pith solve poisson3d:100\n"
        "  pith solve A.mtx --rhs b.mtx --method bicgstab --precond sgs -o x.mtx\n\n" MATRIX_OPERAND_HELP
        ".\n",
    .run = run_solve,
};
