#include "kernels.h"

double with_openmp(int64_t n, const double *x, const double *y)
{
#include "openmp.inc"
    return sum;
}

void with_pith(pith_queue *queue, pith_index n, pith_view *x, pith_view *y)
{
    double sum;
#include "launch.inc"
}
