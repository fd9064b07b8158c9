/* The sparse cases whose answer is a matrix: a transpose, a product, sorted rows, and a file's contents. */
#include "cases/cases.h"
#include "cases/models.h"

#include <limits.h>
#include <unistd.h>

typedef struct {
    pith_queue *queue;
    host_matrix model;
    uint64_t expected;   /* fingerprint */
    pith_matrix *a;      /* the model on the device */
    pith_matrix *made;   /* by Pith's latest repetition, unless that works in place */
    pith_matrix *answer; /* arrays of the right sizes, for everyone else's */
    FILE *file;
    char path[PATH_MAX]; /* of that file */
} job;

static void job_drop(job *j)
{
    host_matrix_drop(&j->model);
    pith_matrix_release(j->a);
    pith_matrix_release(j->made);
    pith_matrix_release(j->answer);
    if (j->file)
        fclose(j->file);
}

static outcome check(void *context)
{
    const job *j = context;
    PITH_SCOPED(host_matrix) found = {0};
    PITH_TRY(outcome_of(bring_to_host(j->made ? j->made : j->answer, &found)));
    return require_entries(&found, j->expected);
}

/* `b` gives `run` and `reset`, and may give `check`. */
static outcome run_job(benchmark_run *run, const problem *p, job *j, cost work, benchmark b)
{
    const pith_matrix_info *answer = pith_matrix_describe(j->answer);
    task t = task_of(p);
    task_add_matrix(&t, j->a);
    task_add_number(&t, "answer.rows", (double)answer->rows);
    task_add_number(&t, "answer.entries", (double)answer->entries);
    task_add_view(&t, "answer.offsets", answer->offsets);
    task_add_view(&t, "answer.columns", answer->columns);
    task_add_view(&t, "answer.values", answer->values);
    t.operands[t.count++] = (task_operand){"path", .data = j->path};
    b = (benchmark){
        run->device,         j, .run = b.run, .reset = b.reset, .check = b.check ? b.check : check,
        .spoils_input = true};
    return run_case(run, p, work, b, &t);
}

static pith_status open_job(job *j, const problem *p, bool shuffled, bool transposed)
{
    PITH_TRY(make_model(p, j->queue, &j->model));
    j->expected = fingerprint(&j->model, transposed);
    if (shuffled)
        shuffle_each_row(&j->model);
    PITH_TRY(pith_matrix_copy(j->queue, j->model.matrix, &j->a));
    return (transposed ? pith_matrix_transpose : pith_matrix_copy)(j->queue, j->a, &j->answer);
}

static pith_status forget_answer(void *context, bool with_poison)
{
    job *j = context;
    pith_matrix_release(j->made);
    j->made = NULL;
    const pith_matrix_info *answer = pith_matrix_describe(j->answer);
    if (with_poison)
        PITH_TRY(pith_vector_fill(j->queue, answer->values, PITH_REAL(NAN)));
    return pith_queue_fence(j->queue);
}

/* Each entry is read and written once. */
static cost moving_cost(const host_matrix *m)
{
    return (cost){.bytes = 24 * (double)m->entries};
}

/* ---- transpose ---- */

static pith_status transpose(void *context)
{
    job *j = context;
    return pith_matrix_transpose(j->queue, j->a, &j->made);
}

static outcome run_transpose(benchmark_run *run, problem *p)
{
    PITH_SCOPED(job) j = {.queue = pith_device_queue(run->device)};
    PITH_TRY(outcome_of(open_job(&j, p, false, true)));
    return run_job(run, p, &j, moving_cost(&j.model), (benchmark){.run = transpose, .reset = forget_answer});
}

/* ---- spgemm ---- */

static pith_status square(void *context)
{
    job *j = context;
    return pith_matrix_product(j->queue, j->a, j->a, &j->made);
}

static double weight_of(pith_index column)
{
    return 1 + (double)(column * 7919 % 1009) / 1009;
}

/* Each row times a vector must be what two products with A give. A peer need not sort its rows. */
static outcome check_square(void *context)
{
    const job *j = context;
    const host_matrix *a = &j->model;
    PITH_SCOPED(host_matrix) c = {0};
    PITH_TRY(outcome_of(bring_to_host(j->made ? j->made : j->answer, &c)));
    pith_index wrong = 0;
#pragma omp parallel for reduction(+ : wrong) schedule(dynamic, 256)
    for (pith_index row = 0; row < a->rows; row++) {
        double difference = 0, magnitude = 0;
        for (pith_index k = a->offsets[row]; k < a->offsets[row + 1]; k++)
            for (pith_index l = a->offsets[a->columns[k]]; l < a->offsets[a->columns[k] + 1]; l++) {
                const double term = a->values[k] * a->values[l] * weight_of(a->columns[l]);
                difference += term;
                magnitude += fabs(term);
            }
        for (pith_index k = c.offsets[row]; k < c.offsets[row + 1]; k++)
            difference -= c.values[k] * weight_of(c.columns[k]);
        wrong += !(fabs(difference) <= 1e-12 * magnitude);
    }
    return wrong ? FAILURE("%ld of %ld rows are wrong", wrong, a->rows) : DONE;
}

static outcome run_square(benchmark_run *run, problem *p)
{
    PITH_SCOPED(job) j = {.queue = pith_device_queue(run->device)};
    if (is_variant(p, "long-row"))
        return REFUSAL("spgemm needs a square matrix, which long-row is not");
    PITH_TRY(outcome_of(make_model(p, j.queue, &j.model)));
    PITH_TRY(outcome_of(pith_matrix_copy(j.queue, j.model.matrix, &j.a)));
    PITH_TRY(outcome_of(pith_matrix_product(j.queue, j.a, j.a, &j.answer)));
    const cost work = {.bytes = 12 * (double)(j.model.entries + pith_matrix_describe(j.answer)->entries)};
    return run_job(run, p, &j, work,
                   (benchmark){.run = square, .reset = forget_answer, .check = check_square});
}

/* ---- sort-rows, in the answer's arrays ---- */

static pith_status sort_rows(void *context)
{
    const job *j = context;
    return pith_matrix_sort_rows(j->queue, j->answer);
}

static pith_status unsort_rows(void *context, bool with_poison)
{
    (void)with_poison;
    const job *j = context;
    const pith_matrix_info *from = pith_matrix_describe(j->a), *to = pith_matrix_describe(j->answer);
    PITH_TRY(pith_deep_copy(to->columns, from->columns));
    return pith_deep_copy(to->values, from->values);
}

static outcome run_sort(benchmark_run *run, problem *p)
{
    PITH_SCOPED(job) j = {.queue = pith_device_queue(run->device)};
    PITH_TRY(outcome_of(open_job(&j, p, true, false)));
    return run_job(run, p, &j, moving_cost(&j.model), (benchmark){.run = sort_rows, .reset = unsort_rows});
}

/* ---- read-matrix, from the page cache ---- */

static pith_status read_matrix(void *context)
{
    job *j = context;
    return pith_matrix_market_read(j->queue, j->path, NULL, &j->made);
}

/* The file has no name but the one in /proc, so it cannot be left behind. */
static outcome run_read(benchmark_run *run, problem *p)
{
    PITH_SCOPED(job) j = {.queue = pith_device_queue(run->device), .file = tmpfile()};
    if (!j.file)
        return FAILURE("cannot make a temporary file");
    snprintf(j.path, sizeof j.path, "/proc/%d/fd/%d", getpid(), fileno(j.file));
    PITH_TRY(outcome_of(open_job(&j, p, false, false)));
    PITH_TRY(write_model(&j.model, whole(p, "scrambled"), j.file));
    const cost text = {.bytes = (double)ftell(j.file)};
    return run_job(run, p, &j, text, (benchmark){.run = read_matrix, .reset = forget_answer});
}

static const parameter model_parameters[] = {MODEL_PARAMETERS(24), {0}};

static const parameter file_parameters[] = {
    MODEL_PARAMETERS(24), {"scrambled", "1 for lines in a random order", {WHOLE, 0, 1}, .presets = {0}}, {0}};

static const workload transpose_case = {"transpose", "the transpose of a sparse matrix",
                                        .parameters = model_parameters, .arrays = no_arrays,
                                        .cost = cost_before_making};

static const workload square_case = {"spgemm", "the product of a sparse matrix with itself",
                                     .parameters = model_parameters, .arrays = no_arrays,
                                     .cost = cost_before_making};

static const workload sort_case = {"sort-rows", "sorting the shuffled rows of a sparse matrix",
                                   .parameters = model_parameters, .arrays = no_arrays,
                                   .cost = cost_before_making};

static const workload read_case = {"read-matrix", "reading a Matrix Market file into compressed rows",
                                   .parameters = file_parameters, .arrays = no_arrays,
                                   .cost = cost_before_making};

static const char every_model[] = "variant=stencil variant=power-law variant=long-row";

const bench_case matrix_cases[] = {
    {&transpose_case, run_transpose, every_model},
    {&square_case, run_square, "variant=stencil variant=power-law,scale=19"},
    {&sort_case, run_sort, every_model},
    {&read_case, run_read, "variant=stencil variant=power-law,scrambled=1"},
    {0},
};
