#include <pith/pith.h>

void multiply(pith_queue *queue, pith_index rows, pith_index cols, const int64_t *offsets,
              const int32_t *columns, const double *values, pith_view *x, pith_view *y)
{
#include "multiply.inc"
}
