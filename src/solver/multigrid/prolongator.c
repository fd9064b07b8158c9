/* The prolongator is a tentative one, which carries the near-null vectors on each aggregate, after a step of
 * Jacobi's method. */
#include "solver/multigrid/coarsen.h"
#include "solver/multigrid/prolongator_kernels.h"

/* Over a bound on the eigenvalues of D^-1 A, which for a filtered matrix is 2. */
#define JACOBI_WEIGHT 1.5

static pith_status create_vectors(pith_queue *queue, pith_type type, pith_index rows, int count,
                                  pith_view **vectors)
{
    return pith_view_create_with(queue->device, "near-null vectors", type, PITH_SHAPE(rows, count),
                                 &(pith_view_options){.uninitialized = true}, vectors);
}

pith_status pith_make_translations(pith_queue *queue, const pith_matrix_part *a, int block,
                                   pith_view **near_null)
{
    const pith_type type = a->own->info.type;
    PITH_TRY(create_vectors(queue, type, a->rows->count, block, near_null));
    return PITH_FOR_SCALAR(type, pith_fill_translations, )(queue, pith_range_2d(0, a->rows->count, 0, block),
                                                           a->rows->first, block, *near_null);
}

/* An aggregate's columns are consecutive rows of the transpose, which one process holds. */
static pith_status orthonormalise(pith_queue *queue, int vectors, pith_matrix_part *t, pith_view **coarse)
{
    const pith_type type = t->own->info.type;
    PITH_SCOPED(pith_matrix_part) columns = {0};
    PITH_TRY(pith_part_transpose(queue, t, &columns));
    pith_matrix_part_drop(t);
    PITH_TRY(create_vectors(queue, type, columns.rows->count, vectors, coarse));
    PITH_TRY(PITH_FOR_SCALAR(type, pith_orthonormalise, )(
        queue, pith_range(0, columns.rows->count / vectors), vectors,
        pith_real_type(type) == PITH_F32 ? 1e-9 : 1e-20, columns.own->info.offsets, columns.own->info.values,
        *coarse));
    return pith_part_transpose(queue, &columns, t);
}

static pith_status make_tentative(pith_queue *queue, const pith_grid *grid, const pith_aggregates *aggregates,
                                  pith_matrix_part *t, pith_view **coarse)
{
    const pith_matrix_info *a = &grid->a->own->info;
    const int vectors = grid->near_null ? (int)grid->near_null->info.shape.extent[1] : 1;
    PITH_SCOPED(pith_view) *offsets = NULL;
    PITH_TRY(pith_array_create(queue, "offsets", PITH_I64, a->rows + 1, &offsets));
    PITH_TRY(pith_measure_tentative(queue, pith_range(0, a->rows), vectors, aggregates->of_row, offsets));
    PITH_TRY(pith_matrix_from_lengths(queue, offsets, t->cols->total, a->type, &t->own));
    PITH_TRY(PITH_FOR_SCALAR(a->type, pith_fill_tentative, )(
        queue, pith_range(0, a->rows), vectors, grid->near_null != NULL, aggregates->of_row,
        grid->near_null ? grid->near_null : a->values, PITH_CSR(t->own)));
    return grid->near_null ? orthonormalise(queue, vectors, t, coarse) : PITH_OK;
}

static pith_status make_smoother(pith_queue *queue, const pith_matrix_part *part, pith_view *weights,
                                 double largest, pith_matrix **s)
{
    const pith_matrix *a = part->own;
    PITH_SCOPED(pith_view) *offsets = NULL;
    pith_view none = pith_view_window(a->info.columns, 0, PITH_F32, 0);
    const bool filters = weights != NULL;
    PITH_TRY(pith_array_create(queue, "offsets", PITH_I64, a->info.rows + 1, &offsets));
    PITH_TRY(pith_measure_smoother(queue, pith_rows_of(a), part->rows->first, filters, PITH_PATTERN(a),
                                   filters ? weights : &none, offsets));
    PITH_TRY(pith_matrix_from_lengths(queue, offsets, a->info.cols, a->info.type, s));
    return PITH_FOR_SCALAR(a->info.type,
                           pith_fill_smoother, )(queue, pith_rows_of(a), part->rows->first, filters,
                                                 filters ? JACOBI_WEIGHT / 2 : JACOBI_WEIGHT / largest,
                                                 PITH_CSR(a), filters ? weights : &none, PITH_CSR(*s));
}

pith_status pith_make_prolongator(pith_queue *queue, const pith_grid *grid, pith_aggregates *aggregates,
                                  double largest, const pith_row_map *coarse, pith_matrix_part *p,
                                  pith_view **coarse_near_null)
{
    const pith_row_map *fine = grid->a->rows;
    PITH_SCOPED(pith_matrix_part)
    tentative = {.rows = fine, .cols = coarse}, smoother = {.rows = fine, .cols = fine};
    PITH_TRY(make_smoother(queue, grid->a, aggregates->weights, largest, &smoother.own));
    pith_view_release(PITH_KEEP(aggregates->weights));
    PITH_TRY(make_tentative(queue, grid, aggregates, &tentative, coarse_near_null));
    return pith_part_product(queue, &smoother, &tentative, p);
}
