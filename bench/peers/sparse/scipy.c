/* SciPy, under $PYTHON or else python3. scipy_program.py does the work. */
#include "process.h"

static const char program[] = "\"${PYTHON:-python3}\" \"$PEER_HOME/scipy_program.py\"";
static const char *const matrix[] = {"offsets", "columns", "values", NULL};
static int threads;

static const char *start(peer_setup *setup)
{
    threads = setup->threads;
    return process_identify(program, setup);
}

static const char *start_on_matrix(task *t, const char *name)
{
    char arguments[32];
    snprintf(arguments, sizeof arguments, "%ld", task_whole(t, "cols"));
    return process_start(t, program, name, arguments, matrix);
}

static const char *prepare_transpose(task *t)
{
    return start_on_matrix(t, "transpose");
}

static const char *prepare_sort(task *t)
{
    return start_on_matrix(t, "sort-rows");
}

static const char *prepare_read(task *t)
{
    char arguments[128];
    snprintf(arguments, sizeof arguments, "%s %d", (const char *)task_array(t, "path"), threads);
    return process_start(t, program, "read-matrix", arguments, (const char *[]){NULL});
}

static const routine routines[] = {
    {"transpose", NULL, process_run, prepare_transpose, process_release},
    {"sort-rows", NULL, process_run, prepare_sort, process_release},
    {"read-matrix", NULL, process_run, prepare_read, process_release},
    {0},
};

const peer bench_peer = {routines, start, .own_threads = 1};
