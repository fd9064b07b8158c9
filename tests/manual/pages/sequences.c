#include <pith/pith.h>

pith_status find_fluxes(pith_queue *queue, pith_policy faces, pith_view *u, pith_view *flux);
pith_status update(pith_queue *queue, pith_policy cells, double dt, pith_view *flux, pith_view *u);
pith_status find_speed_into(pith_queue *queue, pith_policy cells, pith_view *fastest, pith_view *u);

void simulate(pith_queue *queue, pith_policy faces, pith_policy cells, pith_view *u, pith_view *flux,
              pith_view *fastest, double dt, int steps, const double *lengths)
{
#include "step.inc"
}
