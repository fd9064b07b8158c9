/* Factors of all of A, when several processes share it: the first makes and applies them. So they are those
 * that one process would have. */
#include "algorithms/order_kernels.h"
#include "solver/precondition/preconditioner.h"
#include "solver/system/distribution.h"
#include "sparse/matrix.h"

typedef struct {
    pith_processes all;
    pith_row_map shared, gathered;
    pith_import there, back;
    pith_view *r, *z; /* whole on the first process, and empty on the others */

    pith_solver_operator a;
    pith_solver_inner_product inner;
    pith_solver_preconditioner m;
} gathering;

static pith_status apply(void *context, pith_queue *queue, pith_view *r, pith_view *z)
{
    const gathering *g = context;
    pith_defer(&g->all, pith_gather(queue, g->r, pith_fetch(queue, &g->there, r), g->there.places));
    if (g->m.apply)
        pith_defer(&g->all, g->m.apply(g->m.context, queue, g->r, g->z));
    return pith_defer(&g->all, pith_gather(queue, z, pith_fetch(queue, &g->back, g->z), g->back.places));
}

static void release(void *context)
{
    gathering *g = context;
    pith_solver_preconditioner_drop(&g->m);
    pith_solver_operator_drop(&g->a);
    pith_import_drop(&g->there);
    pith_import_drop(&g->back);
    pith_row_map_drop(&g->shared);
    pith_row_map_drop(&g->gathered);
    pith_view_release(g->r);
    pith_view_release(g->z);
    free(g);
}

static pith_status plan_move(pith_queue *queue, pith_type type, const pith_row_map *from,
                             const pith_row_map *to, pith_import *made)
{
    PITH_SCOPED(pith_view) *indices = NULL;
    PITH_TRY(pith_array_create(queue, "rows", PITH_I32, to->count, &indices));
    PITH_TRY(pith_number_elements(queue, pith_range(0, to->count), (int32_t)to->first, indices));
    return pith_plan_import(queue, from, type, indices, made);
}

static pith_status set_up(pith_preconditioner_maker *make, const pith_preconditioner_input *in, gathering *g)
{
    const pith_type type = in->a->base.type;
    const pith_index count = in->inner->rank == 0 ? in->inner->total : 0;
    PITH_SCOPED(pith_matrix_part) own = {.rows = &g->shared, .cols = &g->shared}, whole = {0};
    PITH_TRY(pith_map_rows(&g->all, in->a->base.size, &g->shared));
    PITH_TRY(pith_map_rows(&g->all, count, &g->gathered));
    PITH_TRY(in->a->rows(&in->a->base, in->queue, &own.own));
    PITH_TRY(pith_part_move(in->queue, &own, &g->gathered, &whole));
    PITH_TRY(plan_move(in->queue, type, &g->shared, &g->gathered, &g->there));
    PITH_TRY(plan_move(in->queue, type, &g->gathered, &g->shared, &g->back));
    PITH_TRY(pith_array_create(in->queue, "gathered residual", type, count, &g->r));
    PITH_TRY(pith_array_create(in->queue, "gathered correction", type, count, &g->z));
    if (count == 0)
        return PITH_OK;
    g->inner = pith_local_inner_product(count);
    PITH_TRY(pith_solver_operator_from(&(pith_operator){type, count, pith_multiply_by, whole.own, whole.own},
                                       &g->a));
    return make(&(pith_preconditioner_input){in->queue, &g->a, &g->inner, in->options, in->most_operations},
                &g->m);
}

pith_status pith_make_gathered(pith_preconditioner_maker *make, const pith_preconditioner_input *in,
                               pith_solver_preconditioner *m)
{
    gathering *g;
    if (PITH_ALLOCATE(g, 1))
        return pith_meet(&(pith_processes){.inner = in->inner}, PITH_ERROR_MEMORY);
    *m = (pith_solver_preconditioner){apply, release, g, .refresh = pith_keep_as_it_is};
    g->all.inner = in->inner;
    return pith_meet(&g->all, set_up(make, in, g));
}
