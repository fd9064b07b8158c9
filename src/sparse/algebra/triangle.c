/* Solving with one triangle of a matrix. */
#include "sparse/algebra/schedule.h"
#include "sparse/algebra/triangle_kernels.h"

#include <pith/copy.h>

struct pith_triangle {
    pith_matrix *matrix;
    pith_schedule schedule;
    bool has_unit_diagonal;
};

static void pith_triangle_drop(pith_triangle **triangle)
{
    pith_triangle_destroy(*triangle);
}

pith_status pith_substitute(pith_queue *queue, const pith_matrix *matrix, const pith_schedule *schedule,
                            bool has_unit_diagonal, pith_view *x)
{
    for (pith_index k = 0; k < schedule->stage_count; ++k)
        PITH_TRY(PITH_FOR_SCALAR(matrix->info.type, pith_substitute_levels, )(
            queue, PITH_STAGE(schedule, k), schedule->is_upper, has_unit_diagonal, PITH_CSR(matrix), x));
    return PITH_OK;
}

pith_status pith_triangle_create(pith_queue *queue, pith_matrix *matrix, pith_triangle_kind kind,
                                 pith_triangle **triangle)
{
    if (!triangle)
        return pith_refuse_null("triangle");
    *triangle = NULL;
    PITH_TRY(pith_check_square(__func__, queue, matrix));
    PITH_TRY(pith_check_has_values(__func__, queue, matrix));
    if (kind < PITH_LOWER || kind > PITH_UNIT_UPPER)
        return pith_refuse("%s: %d is not a pith_triangle_kind", __func__, (int)kind);
    PITH_SCOPED(pith_triangle) *made = NULL;
    PITH_TRY(PITH_ALLOCATE(made, 1));
    made->matrix = pith_matrix_retain(matrix);
    made->has_unit_diagonal = kind == PITH_UNIT_LOWER || kind == PITH_UNIT_UPPER;
    PITH_TRY(
        pith_make_schedule(queue, matrix, kind == PITH_UPPER || kind == PITH_UNIT_UPPER, &made->schedule));
    *triangle = PITH_KEEP(made);
    return PITH_OK;
}

pith_status pith_triangle_solve(pith_queue *queue, const pith_triangle *triangle, pith_view *b, pith_view *x)
{
    if (!triangle)
        return pith_refuse_null("triangle");
    const pith_matrix_info *a = &triangle->matrix->info;
    PITH_TRY(pith_check_matrix(__func__, queue, triangle->matrix));
    PITH_TRY(pith_check_vector(__func__, queue, "b", b, a->type, a->rows));
    PITH_TRY(pith_check_vector(__func__, queue, "x", x, a->type, a->rows));
    if (pith_views_overlap(x, a->values))
        return pith_refuse("%s: x ('%s') overlaps the matrix", __func__, x->info.label);
    PITH_TRY(pith_copy(queue, x, b));
    return pith_substitute(queue, triangle->matrix, &triangle->schedule, triangle->has_unit_diagonal, x);
}

void pith_triangle_destroy(pith_triangle *triangle)
{
    if (!triangle)
        return;
    pith_matrix_release(triangle->matrix);
    pith_schedule_drop(&triangle->schedule);
    free(triangle);
}
