#include "solver/multigrid/aggregate_kernels.h"
#include "solver/multigrid/coarsen.h"

enum { LARGEST_FOUND_BLOCK = 6, SAMPLED_ROWS = 600 };

/* For single unknowns, and for nodes, whose weights are squares: the share of the strongest edge that makes
 * one strong; and the least weight that counts at all, below which the smoother needs no help. */
static const struct thresholds {
    float share, least;
} for_unknowns = {0.5F, 0.002F}, for_nodes = {0.04F, 4e-6F};

/* Among the first `rows` of each process, which begin with a node. */
static pith_status count_odd_rows(pith_queue *queue, const pith_matrix_part *a, pith_index rows, int block,
                                  pith_index *odd)
{
    PITH_TRY(pith_count_odd_rows(queue, pith_range(0, rows), odd, block, PITH_PATTERN(a->own)));
    return pith_add_up(a->rows, *odd, NULL, odd);
}

pith_status pith_find_block(pith_queue *queue, const pith_matrix_part *a, int *block)
{
    const pith_row_map *rows = a->rows;
    for (*block = LARGEST_FOUND_BLOCK; *block > 1; --*block) {
        pith_index odd = rows->total % *block;
        if (!odd)
            PITH_TRY(count_odd_rows(queue, a, rows->first ? 0 : pith_min(rows->count, SAMPLED_ROWS), *block,
                                    &odd));
        if (odd)
            continue;
        PITH_SCOPED(pith_row_map) whole_nodes = {0};
        PITH_SCOPED(pith_matrix_part) moved = {0};
        PITH_TRY(pith_map_nodes(rows, *block, *block, &whole_nodes));
        PITH_TRY(pith_part_move(queue, a, &whole_nodes, &moved));
        PITH_TRY(count_odd_rows(queue, &moved, whole_nodes.count, *block, &odd));
        if (!odd)
            break;
    }
    return PITH_OK;
}

/* ---- The graph ---- */

static pith_status weigh(pith_queue *queue, const pith_grid *grid, pith_matrix_part *graph)
{
    const pith_matrix *a = grid->a->own;
    PITH_SCOPED(pith_view) *weights = NULL;
    PITH_SCOPED(pith_import) columns = {0};
    PITH_TRY(pith_array_create(queue, "couplings", PITH_F32, a->info.entries, &weights));
    PITH_TRY(pith_plan_import(queue, grid->a->cols, a->info.type, a->info.columns, &columns));
    PITH_TRY(PITH_FOR_SCALAR(a->info.type, pith_weigh_couplings, )(
        queue, pith_rows_of(a), grid->near_null != NULL, a->info.offsets, columns.places, a->info.values,
        grid->inverse_diagonal, pith_fetch(queue, &columns, grid->inverse_diagonal), weights));
    *graph = (pith_matrix_part){.rows = grid->a->rows, .cols = grid->a->cols};
    return pith_matrix_assemble(a->info.cols, PITH_PATTERN(a), weights, &graph->own);
}

/* Replaces the graph of the unknowns with that of their nodes, to which `nodes` gets an edge from each
 * unknown. */
static pith_status merge_nodes(pith_queue *queue, int block, pith_matrix_part *nodes, pith_matrix_part *graph)
{
    PITH_SCOPED(pith_matrix_part) unknowns = {0}, halfway = {0};
    const pith_index rows = nodes->rows->count;
    PITH_TRY(pith_matrix_allocate(queue, rows, nodes->cols->total, rows, PITH_F32, &nodes->own));
    PITH_TRY(pith_list_nodes(queue, pith_range(0, rows + 1), nodes->rows->first, rows, block,
                             PITH_CSR(nodes->own)));
    PITH_TRY(pith_part_transpose(queue, nodes, &unknowns));
    PITH_TRY(pith_part_product(queue, graph, nodes, &halfway));
    pith_matrix_part_drop(graph);
    return pith_part_product(queue, &unknowns, &halfway, graph);
}

/* ---- Its aggregates ---- */

typedef struct {
    pith_queue *queue;
    const pith_matrix_part *graph;
    pith_import neighbours;
} sweep;

static void sweep_drop(sweep *s)
{
    pith_import_drop(&s->neighbours);
}

/* A kernel's arguments for the edges, and for what their ends hold of a vector. */
#define EDGES(s, vector)                                                                         \
    (s)->graph->own->info.offsets, (s)->neighbours.places, (s)->graph->own->info.values, vector, \
        pith_fetch((s)->queue, &(s)->neighbours, vector)

static pith_status choose_roots(const sweep *s, pith_view *keys, pith_view *near)
{
    const pith_policy nodes = pith_rows_of(s->graph->own);
    for (pith_index undecided = 1, round = 0; undecided > 0; ++round) {
        PITH_TRY(pith_meet(s->graph->rows->among, PITH_OK));
        PITH_TRY(pith_spread_keys(s->queue, nodes, round == 0, EDGES(s, keys), near));
        PITH_TRY(pith_meet(s->graph->rows->among, PITH_OK));
        PITH_TRY(pith_choose_roots(s->queue, nodes, &undecided, EDGES(s, near), keys));
        PITH_TRY(pith_add_up(s->graph->rows, undecided, NULL, &undecided));
    }
    return PITH_OK;
}

/* Roots take their neighbours, and those theirs. */
static pith_status grow_aggregates(pith_queue *queue, const pith_matrix_part *graph, struct thresholds limits,
                                   pith_aggregates *made)
{
    const pith_row_map *map = graph->rows;
    const pith_policy nodes = pith_rows_of(graph->own);
    PITH_SCOPED(sweep) s = {queue, graph, {0}};
    PITH_TRY(pith_array_create(queue, "aggregates", PITH_U32, map->count, &made->of_row));
    PITH_WORKSPACE(work, queue, {PITH_U32, map->count}, {PITH_U32, map->count});
    pith_view *keys = &work.view[0], *other = &work.view[1], *own = made->of_row;
    pith_index roots, first;

    PITH_TRY(
        pith_mark_weak(queue, nodes, map->first, limits.share, limits.least, PITH_CSR(graph->own), keys));
    PITH_TRY(pith_plan_import(queue, map, PITH_U32, graph->own->info.columns, &s.neighbours));
    PITH_TRY(choose_roots(&s, keys, other));
    PITH_TRY(pith_number_roots(queue, nodes, &roots, keys, own));
    PITH_TRY(pith_add_up(map, roots, &first, &made->count));
    PITH_TRY(pith_plant_roots(queue, nodes, (uint32_t)first, keys, own));
    PITH_TRY(pith_meet(map->among, PITH_OK));
    PITH_TRY(pith_join_neighbours(queue, nodes, EDGES(&s, own), other));
    PITH_TRY(pith_meet(map->among, PITH_OK));
    PITH_TRY(pith_join_neighbours(queue, nodes, EDGES(&s, other), own));
    return pith_queue_fence(queue);
}

static pith_status hand_to_unknowns(pith_queue *queue, const pith_matrix_part *nodes, pith_aggregates *made)
{
    PITH_SCOPED(pith_view) *of_node = PITH_KEEP(made->of_row);
    PITH_SCOPED(pith_import) import = {0};
    PITH_TRY(pith_array_create(queue, "aggregates", PITH_U32, nodes->rows->count, &made->of_row));
    PITH_TRY(pith_plan_import(queue, nodes->cols, PITH_U32, nodes->own->info.columns, &import));
    return pith_gather(queue, made->of_row, pith_fetch(queue, &import, of_node), import.places);
}

pith_status pith_aggregate(pith_queue *queue, const pith_grid *grid, pith_aggregates *made)
{
    PITH_SCOPED(pith_row_map) node_map = {0};
    PITH_SCOPED(pith_matrix_part) graph = {0}, nodes = {.rows = grid->a->rows, .cols = &node_map};
    PITH_TRY(weigh(queue, grid, &graph));
    made->weights = grid->near_null ? NULL : pith_view_retain(graph.own->info.values);
    if (grid->block > 1) {
        PITH_TRY(pith_map_nodes(grid->a->rows, grid->block, 1, &node_map));
        PITH_TRY(merge_nodes(queue, grid->block, &nodes, &graph));
    }
    PITH_TRY(grow_aggregates(queue, &graph, grid->near_null ? for_nodes : for_unknowns, made));
    return grid->block > 1 ? hand_to_unknowns(queue, &nodes, made) : PITH_OK;
}
