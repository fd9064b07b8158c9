/* Graphs: matrices whose values, if they have any, are ignored. Entry (i, j) joins vertices i and j.
 * These routines wait for the queue, and give the same result on every device and run. */
#ifndef PITH_GRAPH_H
#define PITH_GRAPH_H

#include <pith/sparse.h>

/* From "element i belongs to group targets[i]" to a graph with a row for each group, which lists its elements
 * in ascending order. `targets` is PITH_I32, and one outside [0, groups) is an error. The graph's columns,
 * end to end, are a permutation for pith_matrix_unpermute. */
PITH_API pith_status pith_graph_reverse_map(pith_queue *queue, pith_view *targets, pith_index groups,
                                            pith_matrix **lists);

/* Gives each vertex of a square graph a colour in [0, *count), so that no edge, even one stored in one
 * direction only, joins two of one colour. Self-loops are ignored, and every colour is used. `colors` is
 * PITH_I32, with an element for each vertex. `count` may be NULL. */
PITH_API pith_status pith_graph_color(pith_queue *queue, const pith_matrix *graph, pith_view *colors,
                                      pith_index *count);

/* The reverse Cuthill-McKee order of a square graph, which brings its entries near the diagonal.
 * `permutation` is PITH_I32, and gets each vertex's new number, as pith_matrix_permute takes it. An edge may
 * be stored in one direction only. The search runs on the host. */
PITH_API pith_status pith_graph_order_rcm(pith_queue *queue, const pith_matrix *graph,
                                          pith_view *permutation);

/* The number of entries (i, j), i != j, with colors[i] == colors[j]. An edge stored both ways counts
 * twice. */
PITH_API pith_status pith_graph_count_conflicts(pith_queue *queue, const pith_matrix *graph,
                                                pith_view *colors, pith_index *conflicts);

#endif
