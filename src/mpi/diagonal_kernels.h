/* The diagonal of a rank's rows. */
#ifndef PITH_MPI_DIAGONAL_KERNELS_H
#define PITH_MPI_DIAGONAL_KERNELS_H

#include <pith/kernel.h>

PITH_FOR(pith_diagonal_pattern, i, (VALUE, pith_index, rows), (OUT, int64_t, offsets),
         (OUT, int32_t, columns))
{
    offsets[i] = i;
    if (i < rows)
        columns[i] = (int32_t)i;
}

#define PITH_GENERIC_FILE "diagonal_generic.h"
#define PITH_GENERIC_TYPES (PITH_WITH_REALS | PITH_WITH_COMPLEX)
#include <pith/generic.h>

#endif
