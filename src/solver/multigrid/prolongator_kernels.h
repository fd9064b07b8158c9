#ifndef PITH_SOLVER_MULTIGRID_PROLONGATOR_KERNELS_H
#define PITH_SOLVER_MULTIGRID_PROLONGATOR_KERNELS_H

#include "algorithms/scalars.h"

PITH_FOR(pith_measure_tentative, i, (VALUE, int, vectors), (IN, uint32_t, aggregates),
         (OUT, int64_t, lengths))
{
    lengths[i] = aggregates[i] ? vectors : 0;
}

/* Without `filters`, the weights are not read. */
PITH_FOR(pith_measure_smoother, i, (VALUE, pith_index, first), (VALUE, bool, filters), (IN, int64_t, offsets),
         (IN, int32_t, columns), (IN, float, weights), (OUT, int64_t, lengths))
{
    pith_index length = 1;
    for (pith_index e = offsets[i]; e < offsets[i + 1]; ++e)
        length += filters ? weights[e] > 0 : columns[e] != first + i;
    lengths[i] = length;
}

#define PITH_GENERIC_FILE "solver/multigrid/prolongator_generic.h"
#define PITH_GENERIC_TYPES (PITH_WITH_REALS | PITH_WITH_COMPLEX)
#include <pith/generic.h>

#endif
