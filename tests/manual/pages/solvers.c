#include <pith/pith.h>

typedef struct {
    pith_index n;
} grid;

pith_status laplacian(pith_queue *queue, pith_policy points, pith_index n, pith_view *x, pith_view *y);

void solve(pith_queue *queue, pith_matrix *a, pith_view *b, pith_view *x)
{
#include "solve.inc"
}

#include "apply.inc"

void create(pith_queue *queue, grid g, pith_solver_options options, pith_solver *solver)
{
#include "operator.inc"
}
