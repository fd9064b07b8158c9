#include "solver/multigrid/aggregate_kernels.h"
#include "solver/multigrid/coarsen.h"
#include "sparse/build/entries.h"

enum { LARGEST_FOUND_BLOCK = 6, SAMPLED_ROWS = 600 };

/* For single unknowns, and for nodes, whose weights are squares: the share of the strongest edge that makes
 * one strong; and the least weight that counts at all, below which the smoother needs no help. */
static const struct thresholds {
    float share, least;
} for_unknowns = {0.5F, 0.002F}, for_nodes = {0.04F, 4e-6F};

pith_status pith_find_block(pith_queue *queue, const pith_matrix *a, int *block)
{
    const pith_index rows = a->info.rows;
    for (*block = LARGEST_FOUND_BLOCK; *block > 1; --*block) {
        pith_index odd = rows % *block;
        if (!odd)
            PITH_TRY(pith_count_odd_rows(queue, pith_range(0, pith_min(rows, SAMPLED_ROWS)), &odd, *block,
                                         PITH_PATTERN(a)));
        if (!odd)
            PITH_TRY(pith_count_odd_rows(queue, pith_rows_of(a), &odd, *block, PITH_PATTERN(a)));
        if (!odd)
            break;
    }
    return PITH_OK;
}

/* Replaces the graph of the unknowns with that of their nodes. */
static pith_status merge_nodes(pith_queue *queue, int block, pith_matrix **graph)
{
    PITH_SCOPED(pith_matrix) *fine = PITH_KEEP(*graph), *nodes = NULL, *unknowns = NULL, *halfway = NULL;
    const pith_index rows = fine->info.rows;
    PITH_TRY(pith_matrix_allocate(queue, rows, rows / block, rows, PITH_F32, &nodes));
    PITH_TRY(pith_list_nodes(queue, pith_range(0, rows + 1), rows, block, PITH_CSR(nodes)));
    PITH_TRY(pith_transpose_with(queue, nodes, nodes->info.values, &unknowns));
    PITH_TRY(pith_multiply_matrices(queue, fine, nodes, &halfway));
    return pith_multiply_matrices(queue, unknowns, halfway, graph);
}

static pith_status weigh(pith_queue *queue, const pith_grid *grid, pith_matrix **graph)
{
    const pith_matrix *a = grid->a;
    PITH_SCOPED(pith_view) *weights = NULL;
    PITH_TRY(pith_array_create(queue, "couplings", PITH_F32, a->info.entries, &weights));
    PITH_TRY(PITH_FOR_SCALAR(a->info.type, pith_weigh_couplings, )(
        queue, pith_rows_of(a), grid->near_null != NULL, PITH_CSR(a), grid->inverse_diagonal, weights));
    PITH_TRY(pith_matrix_assemble(a->info.cols, PITH_PATTERN(a), weights, graph));
    return grid->block > 1 ? merge_nodes(queue, grid->block, graph) : PITH_OK;
}

static pith_status choose_roots(pith_queue *queue, const pith_matrix *graph, pith_view *keys, pith_view *near)
{
    for (pith_index undecided = 1, round = 0; undecided > 0; ++round) {
        PITH_TRY(pith_spread_keys(queue, pith_rows_of(graph), round == 0, PITH_CSR(graph), keys, near));
        PITH_TRY(pith_choose_roots(queue, pith_rows_of(graph), &undecided, PITH_CSR(graph), near, keys));
    }
    return PITH_OK;
}

/* Roots take their neighbours, and those theirs.
 */
pith_status pith_aggregate(pith_queue *queue, const pith_grid *grid, pith_aggregates *made)
{
    const struct thresholds limits = grid->near_null ? for_nodes : for_unknowns;
    PITH_SCOPED(pith_matrix) *graph = NULL;
    PITH_TRY(weigh(queue, grid, &graph));
    const pith_index count = graph->info.rows;
    const pith_policy nodes = pith_rows_of(graph);
    made->weights = grid->near_null ? NULL : pith_view_retain(graph->info.values);
    PITH_TRY(pith_array_create(queue, "aggregates", PITH_I32, count, &made->of_node));
    PITH_WORKSPACE(work, queue, {PITH_U32, count}, {PITH_U32, count}, {PITH_I32, count});
    pith_view *keys = &work.view[0], *near = &work.view[1], *other = &work.view[2], *own = made->of_node;

    PITH_TRY(pith_mark_weak(queue, nodes, limits.share, limits.least, PITH_CSR(graph), keys));
    PITH_TRY(choose_roots(queue, graph, keys, near));
    PITH_TRY(pith_plant_roots(queue, nodes, keys, own));
    PITH_TRY(pith_join_neighbours(queue, nodes, PITH_CSR(graph), own, other));
    PITH_TRY(pith_join_neighbours(queue, nodes, PITH_CSR(graph), other, own));
    PITH_TRY(pith_number_roots(queue, nodes, &made->count, own, keys));
    PITH_TRY(pith_number_aggregates(queue, nodes, (int32_t)made->count, keys, own));
    return pith_queue_fence(queue);
}
