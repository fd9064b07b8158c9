#include <pith/pith.h>

pith_status diffuse(pith_queue *queue, pith_policy range, pith_view *before, pith_view *after);

void simulate(pith_queue *queue, pith_policy range, int steps, pith_view *heat, pith_view *next)
{
#include "regions.inc"
}
