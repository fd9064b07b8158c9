/* The sparse cases whose answer is a matrix: a transpose, sorted rows, and a file's contents. */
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
    char path[PATH_MAX];
} job;

static outcome check(void *context)
{
    const job *j = context;
    host_matrix found;
    outcome status = outcome_of(bring_to_host(j->made ? j->made : j->answer, &found));
    if (!status)
        status = require_entries(&found, j->expected);
    pith_matrix_release(found.matrix);
    return status;
}

/* Holds the contest, unless `status` says that the job could not be made, and ends the job. */
static outcome hold_job(arena *a, contest c, outcome status)
{
    job *j = c.context;
    if (!status) {
        const pith_matrix_info *answer = pith_matrix_describe(j->answer);
        c.task = task_of(c.problem);
        c.check = check;
        c.spoils_input = true;
        task_add_matrix(&c.task, j->a);
        task_add_number(&c.task, "answer.rows", (double)answer->rows);
        task_add_view(&c.task, "answer.offsets", answer->offsets);
        task_add_view(&c.task, "answer.columns", answer->columns);
        task_add_view(&c.task, "answer.values", answer->values);
        c.task.operands[c.task.count++] = (task_operand){"path", .data = j->path};
        status = hold_contest(a, &c);
    }
    pith_matrix *matrices[] = {j->model.matrix, j->a, j->made, j->answer};
    for (size_t k = 0; k < sizeof matrices / sizeof(pith_matrix *); k++)
        pith_matrix_release(matrices[k]);
    return status;
}

static pith_status open_job(job *j, const problem *p, bool shuffled, bool transposed)
{
    pith_status status = make_model(p, j->queue, &j->model);
    if (status)
        return status;
    j->expected = fingerprint(&j->model, transposed);
    if (shuffled)
        shuffle_each_row(&j->model);
    status = pith_matrix_copy(j->queue, j->model.matrix, &j->a);
    return status ? status
                  : (transposed ? pith_matrix_transpose : pith_matrix_copy)(j->queue, j->a, &j->answer);
}

static pith_status forget_answer(void *context, bool with_poison)
{
    job *j = context;
    pith_matrix_release(j->made);
    j->made = NULL;
    const pith_matrix_info *answer = pith_matrix_describe(j->answer);
    pith_status status = with_poison ? pith_vector_fill(j->queue, answer->values, PITH_REAL(NAN)) : PITH_OK;
    return status ? status : pith_queue_fence(j->queue);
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

static outcome hold_transpose(arena *a, problem *p)
{
    job j = {.queue = pith_device_queue(a->device)};
    const outcome status = outcome_of(open_job(&j, p, false, true));
    return hold_job(
        a, (contest){p, moving_cost(&j.model), .context = &j, .run = transpose, .reset = forget_answer},
        status);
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
    const pith_status status = pith_deep_copy(to->columns, from->columns);
    return status ? status : pith_deep_copy(to->values, from->values);
}

static outcome hold_sort(arena *a, problem *p)
{
    job j = {.queue = pith_device_queue(a->device)};
    const outcome status = outcome_of(open_job(&j, p, true, false));
    return hold_job(
        a, (contest){p, moving_cost(&j.model), .context = &j, .run = sort_rows, .reset = unsort_rows},
        status);
}

/* ---- read-matrix, from the page cache ---- */

static pith_status read_matrix(void *context)
{
    job *j = context;
    return pith_matrix_market_read(j->queue, j->path, NULL, &j->made);
}

/* The file has no name but the one in /proc, so it cannot be left behind. */
static outcome hold_read(arena *a, problem *p)
{
    job j = {.queue = pith_device_queue(a->device)};
    FILE *file = tmpfile();
    if (!file)
        return FAILURE("cannot make a temporary file");
    snprintf(j.path, sizeof j.path, "/proc/%d/fd/%d", getpid(), fileno(file));
    outcome status = outcome_of(open_job(&j, p, false, false));
    if (!status)
        status = write_model(&j.model, whole(p, "scrambled"), file);
    const cost text = {.bytes = (double)ftell(file)};
    status =
        hold_job(a, (contest){p, text, .context = &j, .run = read_matrix, .reset = forget_answer}, status);
    fclose(file);
    return status;
}

static const parameter model_parameters[] = {MODEL_PARAMETERS(24), {0}};

static const parameter file_parameters[] = {
    MODEL_PARAMETERS(24), {"scrambled", "1 for lines in a random order", {WHOLE, 0, 1}, .presets = {0}}, {0}};

static const workload transpose_case = {"transpose", "the transpose of a sparse matrix",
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
    {&transpose_case, hold_transpose, every_model},
    {&sort_case, hold_sort, every_model},
    {&read_case, hold_read, "variant=stencil variant=power-law,scrambled=1"},
    {0},
};
