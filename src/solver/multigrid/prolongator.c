/* The prolongator is a tentative one, which carries the near-null vectors on each aggregate, after a step of
 * Jacobi's method. */
#include "solver/multigrid/coarsen.h"
#include "solver/multigrid/prolongator_kernels.h"

#include <pith/graph.h>

/* Over a bound on the eigenvalues of D^-1 A, which for a filtered matrix is 2. */
#define JACOBI_WEIGHT 1.5

static pith_status create_vectors(pith_queue *queue, pith_type type, pith_index rows, int count,
                                  pith_view **vectors)
{
    return pith_view_create_with(queue->device, "near-null vectors", type, PITH_SHAPE(rows, count),
                                 &(pith_view_options){.uninitialized = true}, vectors);
}

pith_status pith_make_translations(pith_queue *queue, const pith_matrix *a, int block, pith_view **near_null)
{
    PITH_TRY(create_vectors(queue, a->info.type, a->info.rows, block, near_null));
    return PITH_FOR_SCALAR(a->info.type, pith_fill_translations, )(
        queue, pith_range_2d(0, a->info.rows, 0, block), block, *near_null);
}

static pith_status make_tentative(pith_queue *queue, const pith_grid *grid, const pith_aggregates *aggregates,
                                  pith_matrix **t, pith_view **coarse)
{
    const pith_matrix_info *a = &grid->a->info;
    const int vectors = grid->near_null ? (int)grid->near_null->info.shape.extent[1] : 1;
    PITH_SCOPED(pith_view) *offsets = NULL;
    PITH_SCOPED(pith_matrix) *members = NULL;
    PITH_TRY(pith_array_create(queue, "offsets", PITH_I64, a->rows + 1, &offsets));
    PITH_TRY(pith_measure_tentative(queue, pith_rows_of(grid->a), grid->block, vectors,
                                    (int32_t)aggregates->count, aggregates->of_node, offsets));
    PITH_TRY(pith_matrix_from_lengths(queue, offsets, aggregates->count * vectors, a->type, t));
    PITH_TRY(PITH_FOR_SCALAR(a->type, pith_fill_tentative, )(
        queue, pith_rows_of(*t), grid->block, vectors, grid->near_null != NULL, aggregates->of_node,
        grid->near_null ? grid->near_null : a->values, PITH_CSR(*t)));
    if (!grid->near_null)
        return PITH_OK;
    PITH_TRY(pith_graph_reverse_map(queue, aggregates->of_node, aggregates->count + 1, &members));
    PITH_TRY(create_vectors(queue, a->type, (*t)->info.cols, vectors, coarse));
    PITH_TRY(PITH_FOR_SCALAR(a->type, pith_orthonormalise, )(
        queue, pith_range(0, aggregates->count), grid->block, vectors,
        pith_real_type(a->type) == PITH_F32 ? 1e-9 : 1e-20, PITH_PATTERN(members), offsets, (*t)->info.values,
        *coarse));
    return pith_queue_fence(queue);
}

static pith_status make_smoother(pith_queue *queue, const pith_matrix *a, pith_view *weights, double largest,
                                 pith_matrix **s)
{
    PITH_SCOPED(pith_view) *offsets = NULL;
    pith_view none = pith_view_window(a->info.columns, 0, PITH_F32, 0);
    const bool filters = weights != NULL;
    PITH_TRY(pith_array_create(queue, "offsets", PITH_I64, a->info.rows + 1, &offsets));
    PITH_TRY(pith_measure_smoother(queue, pith_rows_of(a), filters, PITH_PATTERN(a),
                                   filters ? weights : &none, offsets));
    PITH_TRY(pith_matrix_from_lengths(queue, offsets, a->info.cols, a->info.type, s));
    return PITH_FOR_SCALAR(a->info.type, pith_fill_smoother, )(
        queue, pith_rows_of(a), filters, filters ? JACOBI_WEIGHT / 2 : JACOBI_WEIGHT / largest, PITH_CSR(a),
        filters ? weights : &none, PITH_CSR(*s));
}

pith_status pith_make_prolongator(pith_queue *queue, const pith_grid *grid, const pith_aggregates *aggregates,
                                  double largest, pith_matrix **p, pith_view **coarse_near_null)
{
    PITH_SCOPED(pith_matrix) *tentative = NULL, *smoother = NULL;
    PITH_TRY(make_tentative(queue, grid, aggregates, &tentative, coarse_near_null));
    PITH_TRY(make_smoother(queue, grid->a, aggregates->weights, largest, &smoother));
    return pith_multiply_matrices(queue, smoother, tentative, p);
}
