/* Products of a matrix, or its transpose, with a vector. */
#include "runtime/core/fenv.h"
#include "runtime/core/integers.h"
#include "sparse/product/analysis.h"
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
    PITH_TRY(pith_check_has_values(caller, queue, matrix));
    const pith_matrix_info *a = &matrix->info;
    PITH_TRY(pith_check_vector(caller, queue, "x", with->x, a->type, transposed ? a->rows : a->cols));
    PITH_TRY(pith_check_vector(caller, queue, "y", with->y, a->type, transposed ? a->cols : a->rows));
    if (pith_views_overlap(with->y, with->x) || pith_views_overlap(with->y, a->values))
        return pith_refuse("%s: y ('%s') overlaps x or the matrix", caller, with->y->info.label);
    return pith_check_factors(caller, matrix, with->alpha, with->beta);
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
    const pith_product_plan *plan;
    pith_product product;
    pith_view *offsets, *columns, *values, *x, *y, *sums;
} job;

static pith_status multiply_short_rows(const job *j)
{
    const pith_type type = j->values->info.type;
    pith_view *tasks = j->plan->tasks;
    if (pith_parallelism_of(j->queue) == PITH_HOST_THREADS)
        return PITH_FOR_SCALAR(type, pith_multiply_shares, )(
            j->queue, share_among_threads(j->queue, j->product.cost, j->product.pieces > 0), j->product,
            tasks, j->offsets, j->columns, j->values, j->x, j->y);
    const uint32_t loads = j->plan->packing.order ? PITH_SCATTERED_LOADS : PITH_ROUND_LOADS;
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
        j->plan->pieces, j->columns, j->values, j->x, j->y, j->sums, popular);
}

static pith_status multiply_pieces(const job *j)
{
    const pith_type type = j->values->info.type;
    pith_view *pieces = j->plan->pieces;
    if (pith_parallelism_of(j->queue) == PITH_HOST_THREADS) {
        const pith_index cost = pith_smaller(j->product.cost, j->product.pieces * PITH_ROW_PIECE);
        return PITH_FOR_SCALAR(type, pith_multiply_piece_shares, )(
            j->queue, share_among_threads(j->queue, cost, true), j->product, pieces, j->columns, j->values,
            j->x, j->y, j->sums);
    }
    if (j->plan->packing.order && PITH_ROW_LANES <= j->queue->device->info.max_vector_length)
        return multiply_packed_pieces(j);
    return PITH_FOR_SCALAR(type, pith_multiply_pieces, )(
        j->queue, pith_league(j->product.pieces, PITH_ROW_LANES), j->product, pieces, j->columns, j->values,
        j->x, j->y, j->sums);
}

static pith_status multiply_long_rows(const job *j)
{
    const pith_type type = j->values->info.type;
    pith_view *splits = j->plan->splits;
    PITH_TRY(multiply_pieces(j));
    if (splits->info.count == 0)
        return PITH_OK;
    return PITH_FOR_SCALAR(type,
                           pith_join_pieces, )(j->queue, pith_league(splits->info.count, PITH_ROW_LANES),
                                               j->product, splits, j->offsets, j->sums, j->y, PITH_ROW_LANES);
}

static pith_status multiply_rows(const job *j)
{
    if (j->product.tasks > 0)
        PITH_TRY(multiply_short_rows(j));
    return j->product.pieces > 0 ? multiply_long_rows(j) : PITH_OK;
}

/* The product of a matrix's structure with other values. */
static pith_status multiply(pith_queue *queue, const pith_matrix *matrix, pith_view *values,
                            const operands *with)
{
    pith_analysis *analysis;
    PITH_TRY(pith_analyze(queue, matrix, false, &analysis));
    const pith_product_plan *plan = &analysis->plan;
    const pith_matrix_info *a = &matrix->info;
    const pith_type type = values->info.type;
    const pith_index cache = queue->device->info.cache_bytes;
    const pith_product product = {with->alpha,
                                  with->beta,
                                  plan->tasks->info.count,
                                  plan->pieces->info.count,
                                  .cost = pith_work_before(a->entries, a->rows),
                                  .exceeds_cache = cache > 0 && a->entries * values->element_bytes > cache};
    pith_view none = pith_view_window(values, 0, type, 0), *order = plan->packing.order;
    job j = {queue, plan, product, a->offsets, a->columns, values, with->x, with->y, &none};
    const pith_index sums = plan->splits->info.count > 0 ? product.pieces : 0;
    if (sums == 0 && !order)
        return multiply_rows(&j);

    const pith_index packed = order ? order->info.count : 0;
    PITH_SCOPED(pith_workspace) workspace;
    PITH_TRY(pith_workspace_begin_kept(queue, PITH_NEEDS({type, sums}, {type, packed}), &analysis->oversized,
                                       &workspace));
    j.sums = &workspace.view[0];
    if (order) {
        j.columns = plan->packing.columns;
        j.x = &workspace.view[1];
        PITH_TRY(PITH_FOR_SCALAR(type, pith_pack_x, )(queue, pith_range(0, packed), order, with->x, j.x));
    }
    return multiply_rows(&j);
}

pith_status pith_matrix_multiply(pith_queue *queue, pith_scalar alpha, const pith_matrix *matrix,
                                 pith_view *x, pith_scalar beta, pith_view *y)
{
    PITH_DEFAULT_FENV;
    const operands with = {alpha, beta, x, y};
    PITH_TRY(check_product(__func__, queue, matrix, false, &with));
    return multiply(queue, matrix, matrix->info.values, &with);
}

/* Adding into y with atomics would give other bits on each run, so this is a plain product with the
 * transpose. */
pith_status pith_matrix_multiply_transposed(pith_queue *queue, pith_scalar alpha, const pith_matrix *matrix,
                                            pith_view *x, pith_scalar beta, pith_view *y)
{
    PITH_DEFAULT_FENV;
    const operands with = {alpha, beta, x, y};
    PITH_TRY(check_product(__func__, queue, matrix, true, &with));
    const pith_matrix_info *a = &matrix->info;
    pith_analysis *analysis;
    PITH_TRY(pith_analyze(queue, matrix, true, &analysis));
    PITH_SCOPED(pith_workspace) values;
    PITH_TRY(
        pith_workspace_begin_kept(queue, PITH_NEEDS({a->type, a->entries}), &analysis->oversized, &values));
    PITH_TRY(PITH_FOR_SCALAR(a->type, pith_gather_values, )(
        queue, pith_range(0, a->entries), analysis->transpose->info.values, a->values, values.view));
    return multiply(queue, analysis->transpose, values.view, &with);
}
