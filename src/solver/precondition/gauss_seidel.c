/* Symmetric Gauss-Seidel on this process's block of A, a colour at a time: M = (D + L) D^-1 (D + U). */
#include "solver/precondition/gauss_seidel_kernels.h"
#include "solver/precondition/jacobi.h"
#include "sparse/matrix.h"

#include <pith/graph.h>

typedef struct {
    pith_matrix *by_color; /* the block, with rows and columns in the order of their colours */
    pith_view *diagonal, *order, *swept;
    int64_t *color_start;
    pith_index colors;
} sweeps;

static pith_status apply(void *context, pith_queue *queue, pith_view *r, pith_view *z)
{
    const sweeps *s = context;
    const pith_matrix_info *a = pith_matrix_describe(s->by_color);
    const int64_t *start = s->color_start;
    for (pith_index c = 0; c < s->colors; ++c)
        PITH_TRY(PITH_FOR_SCALAR(a->type, pith_sweep_forward, )(queue, pith_range(start[c], start[c + 1]),
                                                                a->offsets, a->columns, a->values,
                                                                s->diagonal, s->order, r, s->swept));
    for (pith_index c = s->colors - 1; c >= 0; --c)
        PITH_TRY(PITH_FOR_SCALAR(a->type, pith_sweep_backward, )(queue, pith_range(start[c], start[c + 1]),
                                                                 a->offsets, a->columns, a->values,
                                                                 s->diagonal, s->order, s->swept, z));
    return PITH_OK;
}

static void release(void *context)
{
    sweeps *s = context;
    pith_matrix_release(s->by_color);
    pith_view_release(s->diagonal);
    pith_view_release(s->order);
    pith_view_release(s->swept);
    free(s->color_start);
    free(s);
}

static pith_status order_by_color(pith_queue *queue, const pith_matrix *block, sweeps *s)
{
    PITH_SCOPED(pith_view) *colors = NULL;
    PITH_SCOPED(pith_matrix) *lists = NULL;
    PITH_TRY(pith_view_create(queue->device, "colors", PITH_I32, PITH_SHAPE(block->info.rows), &colors));
    PITH_TRY(pith_graph_color(queue, block, colors, &s->colors));
    PITH_TRY(pith_graph_reverse_map(queue, colors, s->colors, &lists));
    s->order = pith_view_retain(lists->info.columns);
    PITH_TRY(PITH_ALLOCATE(s->color_start, s->colors + 1));
    PITH_TRY(pith_view_read(lists->info.offsets, PITH_I64, s->colors + 1, s->color_start));
    return pith_matrix_unpermute(queue, block, s->order, &s->by_color);
}

pith_status pith_make_gauss_seidel(const pith_preconditioner_input *in, pith_solver_preconditioner *m)
{
    const pith_operator *a = &in->a->base;
    PITH_SCOPED(pith_matrix) *block = NULL;
    sweeps *s;
    PITH_TRY(PITH_ALLOCATE(s, 1));
    *m = (pith_solver_preconditioner){apply, release, .context = s};
    PITH_TRY(pith_nonzero_diagonal(in, "Gauss-Seidel", &s->diagonal));
    PITH_TRY(in->a->block(a, in->queue, &block));
    PITH_TRY(order_by_color(in->queue, block, s));
    return pith_view_create(in->queue->device, "swept", a->type, PITH_SHAPE(a->size), &s->swept);
}
