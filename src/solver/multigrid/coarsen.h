/* The steps from one level of smoothed aggregation to the next. The caller releases what it
 * makes whatever the status. */
#ifndef PITH_SOLVER_MULTIGRID_COARSEN_H
#define PITH_SOLVER_MULTIGRID_COARSEN_H

#include "solver/system/distribution.h"
#include "sparse/algebra/algebra.h"

enum { PITH_MOST_NEAR_NULL = 64 };

/* A level's unknowns come in nodes of `block`. `near_null` has a row for each unknown and a column for each
 * vector that the next level must represent; NULL stands for the vector of ones, with nodes of one. */
typedef struct pith_grid {
    const pith_matrix_part *a;
    pith_view *inverse_diagonal;
    int block;
    pith_view *near_null;
} pith_grid;

typedef struct pith_aggregates {
    pith_index count;
    pith_view *of_row;  /* from 1; 0 for an unknown that the smoother deals with alone */
    pith_view *weights; /* without `near_null`: of A's entries, and positive for the strong ones */
} pith_aggregates;

static inline void pith_aggregates_drop(pith_aggregates *aggregates)
{
    pith_view_release(aggregates->of_row);
    pith_view_release(aggregates->weights);
}

/* The largest size, up to 6, of nodes whose rows all have the same columns. */
pith_status pith_find_block(pith_queue *queue, const pith_matrix_part *a, int *block);

pith_status pith_aggregate(pith_queue *queue, const pith_grid *grid, pith_aggregates *made);

/* Makes the prolongator to the rows of `coarse`, and the next level's near-null vectors if this has any.
 * `largest` is about the largest eigenvalue of D^-1 A. It releases the aggregates' weights. */
pith_status pith_make_prolongator(pith_queue *queue, const pith_grid *grid, pith_aggregates *aggregates,
                                  double largest, const pith_row_map *coarse, pith_matrix_part *p,
                                  pith_view **coarse_near_null);

/* A vector for each unknown of a node, which is 1 there in every node. */
pith_status pith_make_translations(pith_queue *queue, const pith_matrix_part *a, int block,
                                   pith_view **near_null);

#endif
