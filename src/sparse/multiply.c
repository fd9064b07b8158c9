/* Products of a matrix, or its transpose, with a vector. */
#include "core/integers.h"
#include "core/status.h"
#include "sparse/entries.h"
#include "sparse/matrix.h"
#include "sparse/multiply_kernels.h"

enum {
    NEAR_CACHE_BYTES = 1 << 20,
    SHARED_WORK = 8192,    /* less than this is done before other threads would wake */
    SHARES_PER_THREAD = 32 /* for irregular matrices, where the cost of reading x cannot be foreseen */
};

typedef struct {
    pith_scalar alpha, beta;
    pith_view *x, *y;
} operands;

static pith_status check_product(const char *caller, const pith_queue *queue, const pith_matrix *matrix,
                                 bool transposed, const operands *with)
{
    pith_status status = pith_check_has_values(caller, queue, matrix);
    if (status)
        return status;
    const pith_matrix_info *a = &matrix->info;
    status = pith_check_vector(caller, queue, "x", with->x, a->type, transposed ? a->rows : a->cols);
    if (!status)
        status = pith_check_vector(caller, queue, "y", with->y, a->type, transposed ? a->cols : a->rows);
    if (status)
        return status;
    if (pith_views_overlap(with->y, with->x) || pith_views_overlap(with->y, a->values))
        return pith_refuse("%s: y ('%s') overlaps x or the matrix", caller, with->y->info.label);
    if (pith_type_in(a->type, PITH_REAL_TYPES) && (with->alpha.im != 0 || with->beta.im != 0))
        return pith_refuse("%s: alpha or beta has an imaginary part, but the matrix is real", caller);
    return PITH_OK;
}

static pith_policy share_among_threads(const pith_queue *queue, pith_index cost, bool irregular)
{
    const pith_index threads = queue->device->info.compute_units;
    if (cost < SHARED_WORK || threads == 1)
        return pith_league(1, 1);
    const pith_index shares = pith_smaller(threads * SHARES_PER_THREAD, cost / SHARED_WORK);
    return irregular && shares > threads ? pith_dynamic(pith_league(shares, 1), 1) : pith_league(threads, 1);
}

static pith_status run_tasks(pith_queue *queue, const pith_matrix *matrix, pith_view *values, pith_view *sums,
                             const operands *with)
{
    const pith_matrix_info *a = &matrix->info;
    pith_view *tasks = matrix->analysis->tasks, *splits = matrix->analysis->splits;
    const pith_type type = values->info.type;
    const bool irregular = splits->info.count > 0;
    const pith_product product = {
        with->alpha, with->beta, tasks->info.count, pith_work_before(a->entries, a->rows),
        irregular && with->x->bytes > NEAR_CACHE_BYTES ? a->entries - PITH_GATHER_AHEAD : 0};
    pith_status status;
    if (pith_prefers_serial_jobs(queue))
        status = PITH_FOR_SCALAR(type, pith_multiply_shares, )(
            queue, share_among_threads(queue, product.cost, irregular), product, tasks, a->offsets,
            a->columns, values, with->x, with->y, sums);
    else
        status = PITH_FOR_SCALAR(type, pith_multiply_tasks, )(
            queue, pith_league(product.tasks, PITH_ROW_LANES), product, tasks, a->offsets, a->columns, values,
            with->x, with->y, sums, PITH_PADDED(PITH_ROUND));
    if (status || splits->info.count == 0)
        return status;
    return PITH_FOR_SCALAR(type, pith_join_pieces, )(queue, pith_league(splits->info.count, PITH_ROW_LANES),
                                                     product, tasks, splits, a->offsets, sums, with->y,
                                                     PITH_ROW_LANES);
}

/* The product of a matrix's structure with other values. */
static pith_status multiply(pith_queue *queue, const pith_matrix *matrix, pith_view *values,
                            const operands *with)
{
    pith_analysis *analysis = matrix->analysis;
    pith_view *sums = NULL;
    pthread_mutex_lock(&analysis->lock);
    pith_status status = pith_analysis_find_tasks(queue, matrix);
    if (!status && analysis->splits->info.count == 0) {
        pthread_mutex_unlock(&analysis->lock);
        pith_view none = pith_view_window(values, 0, values->info.type, 0);
        return run_tasks(queue, matrix, values, &none, with);
    }
    if (!status)
        status =
            pith_workspace_get(&analysis->sums, queue, values->info.type, analysis->tasks->info.count, &sums);
    if (!status)
        status = run_tasks(queue, matrix, values, sums, with);
    pthread_mutex_unlock(&analysis->lock);
    return status;
}

pith_status pith_matrix_multiply(pith_queue *queue, pith_scalar alpha, const pith_matrix *matrix,
                                 pith_view *x, pith_scalar beta, pith_view *y)
{
    const operands with = {alpha, beta, x, y};
    const pith_status status = check_product(__func__, queue, matrix, false, &with);
    return status ? status : multiply(queue, matrix, matrix->info.values, &with);
}

static pith_status transpose_positions(pith_queue *queue, const pith_matrix *matrix, pith_matrix **transpose)
{
    pith_view *positions;
    pith_status status = pith_array_create(queue, "positions", PITH_I64, matrix->info.entries, &positions);
    if (!status)
        status = pith_count_up(queue, positions);
    if (!status)
        status = pith_transpose_with(queue, matrix, positions, transpose);
    pith_view_release(positions);
    return pith_matrix_finish(queue, status, transpose);
}

/* Adding into y with atomics would give other bits on each run, so this is a plain product with the
 * transpose. */
pith_status pith_matrix_multiply_transposed(pith_queue *queue, pith_scalar alpha, const pith_matrix *matrix,
                                            pith_view *x, pith_scalar beta, pith_view *y)
{
    const operands with = {alpha, beta, x, y};
    pith_status status = check_product(__func__, queue, matrix, true, &with);
    if (status)
        return status;
    const pith_matrix_info *a = &matrix->info;
    pith_analysis *analysis = matrix->analysis;
    pith_view *values = NULL;
    pthread_mutex_lock(&analysis->lock);
    if (!analysis->transpose)
        status = transpose_positions(queue, matrix, &analysis->transpose);
    if (!status)
        status = pith_workspace_get(&analysis->transposed_values, queue, a->type, a->entries, &values);
    if (!status)
        status = PITH_FOR_SCALAR(a->type, pith_gather_values, )(
            queue, pith_range(0, a->entries), analysis->transpose->info.values, a->values, values);
    if (!status)
        status = multiply(queue, analysis->transpose, values, &with);
    pthread_mutex_unlock(&analysis->lock);
    return status;
}
