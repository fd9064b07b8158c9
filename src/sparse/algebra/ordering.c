/* The reverse Cuthill-McKee order. A breadth-first search is one long chain, so it runs on the host. */
#include "sparse/algebra/algebra.h"
#include "sparse/build/entries.h"
#include "sparse/host_matrix.h"

#include <pith/copy.h>
#include <pith/graph.h>

typedef struct {
    const pith_host_matrix *graph;
    int32_t *order, *depth; /* the latter from 1, and 0 for a vertex that has not been reached */
} search;

static int by_degree(const void *left, const void *right, void *graph)
{
    const int64_t *offsets = ((const pith_host_matrix *)graph)->offsets;
    const int32_t a = *(const int32_t *)left, b = *(const int32_t *)right;
    const int64_t more = offsets[a + 1] - offsets[a] - (offsets[b + 1] - offsets[b]);
    return more ? (more > 0) - (more < 0) : (a > b) - (a < b);
}

/* Lists the component of `root` from place `first` on, each vertex's new neighbours by degree. Returns its
 * end. */
static pith_index spread_from(search s, int32_t root, pith_index first)
{
    pith_index end = first;
    s.order[end++] = root;
    s.depth[root] = 1;
    for (pith_index k = first; k < end; ++k) {
        const int32_t vertex = s.order[k];
        const pith_index before = end;
        for (int64_t e = s.graph->offsets[vertex]; e < s.graph->offsets[vertex + 1]; ++e)
            if (!s.depth[s.graph->columns[e]]) {
                s.depth[s.graph->columns[e]] = s.depth[vertex] + 1;
                s.order[end++] = s.graph->columns[e];
            }
        qsort_r(s.order + before, (size_t)(end - before), sizeof *s.order, by_degree, (void *)s.graph);
    }
    return end;
}

/* Starts again from the farthest vertex of least degree, while that makes the search deeper. */
static pith_index order_component(search s, int32_t root, pith_index first)
{
    enum { MOST_SEARCHES = 8 };
    for (int32_t searches = 1, deepest = 0;; ++searches) {
        const pith_index end = spread_from(s, root, first);
        root = s.order[end - 1];
        if (s.depth[root] <= deepest || searches == MOST_SEARCHES)
            return end;
        deepest = s.depth[root];
        for (pith_index k = first; k < end; ++k) {
            if (s.depth[s.order[k]] == deepest && by_degree(&s.order[k], &root, (void *)s.graph) < 0)
                root = s.order[k];
            s.depth[s.order[k]] = 0;
        }
    }
}

static pith_status make_undirected(pith_queue *queue, const pith_matrix *graph, pith_matrix **both)
{
    PITH_SCOPED(pith_matrix) *forward = NULL, *backward = NULL;
    PITH_TRY(pith_matrix_assemble(graph->info.cols, PITH_PATTERN(graph), NULL, &forward));
    PITH_TRY(pith_transpose_with(queue, forward, NULL, &backward));
    return pith_matrix_sum(queue, PITH_REAL(1), forward, PITH_REAL(1), backward, both);
}

pith_status pith_graph_order_rcm(pith_queue *queue, const pith_matrix *graph, pith_view *permutation)
{
    PITH_TRY(pith_check_square(__func__, queue, graph));
    const pith_index count = graph->info.rows;
    PITH_TRY(pith_check_vector(__func__, queue, "permutation", permutation, PITH_I32, count));
    PITH_SCOPED(pith_matrix) *both = NULL;
    PITH_SCOPED(pith_host_matrix) edges = {0};
    PITH_HEAP int32_t *order = NULL;
    PITH_HEAP int32_t *places = NULL; /* the depths at first */
    PITH_TRY(make_undirected(queue, graph, &both));
    PITH_TRY(pith_bring_to_host(queue, both, false, &edges));
    PITH_TRY(PITH_ALLOCATE(order, count));
    PITH_TRY(PITH_ALLOCATE(places, count));
    for (pith_index vertex = 0, listed = 0; vertex < count; ++vertex)
        if (!places[vertex])
            listed = order_component((search){&edges, order, places}, (int32_t)vertex, listed);
    for (pith_index k = 0; k < count; ++k)
        places[order[k]] = (int32_t)(count - 1 - k);
    return count ? pith_view_write(permutation, PITH_I32, count, places) : PITH_OK;
}
