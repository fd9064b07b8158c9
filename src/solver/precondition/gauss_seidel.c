#include "solver/precondition/preconditioner.h"

#include "algorithms/operands.h"
#include "runtime/core/status.h"
#include "solver/precondition/gauss_seidel_kernels.h"

#include <pith/graph.h>
#include <stdlib.h>

static pith_status take_diagonal(pith_queue *queue, const pith_matrix *matrix, const char *name,
                                 pith_index first_row, pith_relaxation *m)
{
    const pith_matrix_info *a = pith_matrix_describe(matrix);
    pith_index zero = PITH_INDEX_MAX;
    pith_status status =
        pith_view_create(pith_queue_device(queue), "diagonal", a->type, PITH_SHAPE(a->rows), &m->diagonal);
    if (!status)
        status = pith_matrix_diagonal(queue, matrix, m->diagonal);
    if (!status)
        status =
            PITH_FOR_SCALAR(a->type, pith_first_zero, )(queue, pith_range(0, a->rows), &zero, m->diagonal);
    if (!status && zero < a->rows)
        return pith_refuse(
            "the matrix has a zero diagonal element in row %ld (counting from 0), and %s divides by it",
            first_row + zero, name);
    return status;
}

static pith_status order_by_color(pith_queue *queue, const pith_matrix *matrix, pith_relaxation *m)
{
    pith_device *device = pith_queue_device(queue);
    const pith_matrix_info *a = pith_matrix_describe(matrix);
    pith_view *colors = NULL;
    pith_matrix *lists = NULL;
    pith_status status = pith_view_create(device, "colors", PITH_I32, PITH_SHAPE(a->rows), &colors);
    if (!status)
        status = pith_graph_color(queue, matrix, colors, &m->colors);
    if (!status)
        status = pith_graph_reverse_map(queue, colors, m->colors, &lists);
    if (!status) {
        m->order = pith_view_retain(pith_matrix_describe(lists)->columns);
        m->color_start = calloc((size_t)m->colors + 1, sizeof *m->color_start);
        status = m->color_start ? pith_view_read(pith_matrix_describe(lists)->offsets, PITH_I64,
                                                 m->colors + 1, m->color_start)
                                : pith_out_of_memory();
    }
    if (!status)
        status = pith_matrix_unpermute(queue, matrix, m->order, &m->by_color);
    if (!status)
        status = pith_view_create(device, "swept", a->type, PITH_SHAPE(a->rows), &m->swept);
    pith_matrix_release(lists);
    pith_view_release(colors);
    return status;
}

pith_status pith_relaxation_create(pith_queue *queue, const pith_matrix *matrix, pith_preconditioner kind,
                                   pith_index first_row, pith_relaxation *m)
{
    const pith_status status =
        take_diagonal(queue, matrix, kind == PITH_SGS ? "Gauss-Seidel" : "Jacobi", first_row, m);
    return status || kind != PITH_SGS ? status : order_by_color(queue, matrix, m);
}

void pith_relaxation_release(pith_relaxation *m)
{
    pith_view_release(m->diagonal);
    pith_matrix_release(m->by_color);
    pith_view_release(m->order);
    pith_view_release(m->swept);
    free(m->color_start);
}

pith_status pith_relaxation_apply(pith_queue *queue, const pith_relaxation *m, pith_view *r, pith_view *z)
{
    const pith_view_info *vector = pith_view_describe(m->diagonal);
    if (!m->by_color)
        return PITH_FOR_SCALAR(vector->type, pith_jacobi, )(queue, pith_range(0, vector->count), m->diagonal,
                                                            r, z);

    const pith_matrix_info *a = pith_matrix_describe(m->by_color);
    const int64_t *start = m->color_start;
    pith_status status = PITH_OK;
    for (pith_index c = 0; !status && c < m->colors; ++c)
        status = PITH_FOR_SCALAR(a->type, pith_sweep_forward, )(queue, pith_range(start[c], start[c + 1]),
                                                                a->offsets, a->columns, a->values,
                                                                m->diagonal, m->order, r, m->swept);
    for (pith_index c = m->colors - 1; !status && c >= 0; --c)
        status = PITH_FOR_SCALAR(a->type, pith_sweep_backward, )(queue, pith_range(start[c], start[c + 1]),
                                                                 a->offsets, a->columns, a->values,
                                                                 m->diagonal, m->order, m->swept, z);
    return status;
}
