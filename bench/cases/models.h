/* The matrices of the sparse cases, and how an answer is compared with them. */
#ifndef BENCH_CASES_MODELS_H
#define BENCH_CASES_MODELS_H

#include "driver/task.h"

/* The parameters that choose a model. */
#define MODEL_PARAMETERS(large_scale)                                                                \
    {"variant", "the matrix", .choices = {"stencil", "power-law", "long-row"}},                      \
    {                                                                                                \
        "scale", "log2 of the entries, roughly", {WHOLE, 13, 30}, .presets = { 14, 22, large_scale } \
    }

/* A sparse case makes its own arrays, and knows their cost only then. */
extern const array_spec no_arrays[];
cost cost_before_making(const problem *p);

/* A matrix of doubles in host memory. */
typedef struct host_matrix {
    pith_matrix *matrix;
    pith_index rows, cols, entries;
    int64_t *offsets;
    int32_t *columns;
    double *values;
} host_matrix;

static inline void host_matrix_drop(host_matrix *m)
{
    pith_matrix_release(m->matrix);
}

/* The problem's model, with sorted rows, no repeats and random values. `queue` does most of the work. */
pith_status make_model(const problem *p, pith_queue *queue, host_matrix *m);
pith_status bring_to_host(const pith_matrix *matrix, host_matrix *m);

void shuffle_each_row(const host_matrix *m);

/* Writes a Matrix Market file, row after row or in a scrambled order. */
outcome write_model(const host_matrix *m, bool scrambled, FILE *file);

/* A hash of the entries, or of those of the transpose, in whatever order they are. */
uint64_t fingerprint(const host_matrix *m, bool transposed);

/* Fails unless the arrays, which may hold anything, are strictly rising rows with this fingerprint. */
outcome require_entries(const host_matrix *m, uint64_t expected);

/* Adds "rows", "cols", "entries", "offsets", "columns" and "values". */
void task_add_matrix(task *t, const pith_matrix *matrix);

static inline void *host_data(const pith_view *view)
{
    void *data = NULL;
    pith_view_host_pointer(view, &data);
    return data;
}

#endif
