/* Products of a matrix, or its transpose, with a vector. */
#include "runtime/core/fenv.h"
#include "runtime/core/integers.h"
#include "runtime/core/status.h"
#include "sparse/build/entries.h"
#include "sparse/matrix.h"
#include "sparse/product/multiply_kernels.h"

/* The team that keeps part of a packed x in scratch. A GPU needs the rest of its cache for loads in flight.
 */
enum { KEPT_BYTES = 128 << 10, KEEPING_MEMBERS = 32 };

enum {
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

/* A product with a matrix's structure, which has been analysed. */
typedef struct {
    pith_queue *queue;
    const pith_analysis *analysis;
    pith_product product;
    pith_view *offsets, *columns, *values, *x, *y, *sums;
} job;

static pith_status multiply_short_rows(const job *j)
{
    const pith_type type = j->values->info.type;
    pith_view *tasks = j->analysis->tasks;
    if (pith_prefers_serial_jobs(j->queue))
        return PITH_FOR_SCALAR(type, pith_multiply_shares, )(
            j->queue, share_among_threads(j->queue, j->product.cost, j->product.pieces > 0), j->product,
            tasks, j->offsets, j->columns, j->values, j->x, j->y);
    const uint32_t loads = j->analysis->packing.order ? PITH_SCATTERED_LOADS : PITH_ROUND_LOADS;
    return PITH_FOR_SCALAR(type, pith_multiply_tasks, )(
        j->queue, pith_league(j->product.tasks, PITH_ROW_LANES), j->product, loads, tasks, j->offsets,
        j->columns, j->values, j->x, j->y, PITH_PADDED(loads * PITH_ROW_LANES));
}

static pith_status multiply_packed_pieces(const job *j)
{
    const pith_device_info *device = &j->queue->device->info;
    const pith_index bytes = pith_smaller(device->scratch_bytes, KEPT_BYTES);
    const pith_index popular = pith_smaller(bytes / j->x->element_bytes, j->x->info.count);
    const pith_policy teams =
        pith_vectorized(pith_league(device->compute_units, KEEPING_MEMBERS), PITH_ROW_LANES);
    return PITH_FOR_SCALAR(j->values->info.type, pith_multiply_packed_pieces, )(
        j->queue, pith_resident(teams, KEEPING_MEMBERS * PITH_ROW_LANES), j->product, (uint32_t)popular,
        j->analysis->pieces, j->columns, j->values, j->x, j->y, j->sums, popular);
}

static pith_status multiply_pieces(const job *j)
{
    const pith_type type = j->values->info.type;
    pith_view *pieces = j->analysis->pieces;
    if (pith_prefers_serial_jobs(j->queue)) {
        const pith_index cost = pith_smaller(j->product.cost, j->product.pieces * PITH_ROW_PIECE);
        return PITH_FOR_SCALAR(type, pith_multiply_piece_shares, )(
            j->queue, share_among_threads(j->queue, cost, true), j->product, pieces, j->columns, j->values,
            j->x, j->y, j->sums);
    }
    if (j->analysis->packing.order && j->queue->device->info.max_vector_length >= PITH_ROW_LANES)
        return multiply_packed_pieces(j);
    return PITH_FOR_SCALAR(type, pith_multiply_pieces, )(
        j->queue, pith_league(j->product.pieces, PITH_ROW_LANES), j->product, pieces, j->columns, j->values,
        j->x, j->y, j->sums);
}

static pith_status multiply_long_rows(const job *j)
{
    const pith_type type = j->values->info.type;
    pith_view *splits = j->analysis->splits;
    const pith_status status = multiply_pieces(j);
    if (status || splits->info.count == 0)
        return status;
    return PITH_FOR_SCALAR(type,
                           pith_join_pieces, )(j->queue, pith_league(splits->info.count, PITH_ROW_LANES),
                                               j->product, splits, j->offsets, j->sums, j->y, PITH_ROW_LANES);
}

static pith_status multiply_rows(const job *j)
{
    const pith_status status = j->product.tasks > 0 ? multiply_short_rows(j) : PITH_OK;
    return status || j->product.pieces == 0 ? status : multiply_long_rows(j);
}

static pith_status pack_x(job *j, pith_analysis *analysis)
{
    const pith_type type = j->values->info.type;
    pith_view *order = analysis->packing.order, *given = j->x;
    j->columns = analysis->packing.columns;
    const pith_status status = pith_kept_array(&analysis->packed_x, j->queue, type, order->info.count, &j->x);
    return status ? status
                  : PITH_FOR_SCALAR(type, pith_pack_x, )(j->queue, pith_range(0, order->info.count), order,
                                                         given, j->x);
}

/* The product of a matrix's structure with other values. */
static pith_status multiply(pith_queue *queue, const pith_matrix *matrix, pith_view *values,
                            const operands *with)
{
    const pith_matrix_info *a = &matrix->info;
    pith_analysis *analysis = matrix->analysis;
    pith_view none = pith_view_window(values, 0, values->info.type, 0);
    const pith_index cache = queue->device->info.cache_bytes;
    const pith_product product = {with->alpha, with->beta, .cost = pith_work_before(a->entries, a->rows),
                                  .exceeds_cache = cache > 0 && a->entries * values->element_bytes > cache};
    job j = {queue, analysis, product, a->offsets, a->columns, values, with->x, with->y, &none};
    pith_lock(&analysis->lock);
    pith_status status = pith_analysis_find_tasks(queue, matrix);
    if (!status) {
        j.product.tasks = analysis->tasks->info.count;
        j.product.pieces = analysis->pieces->info.count;
    }
    if (!status && analysis->splits->info.count > 0)
        status = pith_kept_array(&analysis->sums, queue, values->info.type, j.product.pieces, &j.sums);
    if (!status && analysis->packing.order)
        status = pack_x(&j, analysis);
    const bool uses_workspace = j.sums != &none || j.x != with->x;
    if (!status && uses_workspace)
        status = multiply_rows(&j);
    pith_unlock(&analysis->lock);
    return status || uses_workspace ? status : multiply_rows(&j);
}

pith_status pith_matrix_multiply(pith_queue *queue, pith_scalar alpha, const pith_matrix *matrix,
                                 pith_view *x, pith_scalar beta, pith_view *y)
{
    PITH_DEFAULT_FENV;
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
    PITH_DEFAULT_FENV;
    const operands with = {alpha, beta, x, y};
    pith_status status = check_product(__func__, queue, matrix, true, &with);
    if (status)
        return status;
    const pith_matrix_info *a = &matrix->info;
    pith_analysis *analysis = matrix->analysis;
    pith_view *values = NULL;
    pith_lock(&analysis->lock);
    if (!analysis->transpose)
        status = transpose_positions(queue, matrix, &analysis->transpose);
    if (!status)
        status = pith_kept_array(&analysis->transposed_values, queue, a->type, a->entries, &values);
    if (!status)
        status = PITH_FOR_SCALAR(a->type, pith_gather_values, )(
            queue, pith_range(0, a->entries), analysis->transpose->info.values, a->values, values);
    if (!status)
        status = multiply(queue, analysis->transpose, values, &with);
    pith_unlock(&analysis->lock);
    return status;
}
