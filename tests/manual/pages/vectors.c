#include <pith/pith.h>

void project(pith_queue *queue, pith_view *u, pith_view *v)
{
#include "project.inc"
}
