#ifndef PITH_MPI_GRID_EXCHANGE_KERNELS_H
#define PITH_MPI_GRID_EXCHANGE_KERNELS_H

#include <pith/kernel.h>

/* A message has `record` words for each cell. A field's components begin at word `first` of those, and have
 * `words` each; in the field they lie `cells` elements apart. */
typedef struct pith_record_place {
    pith_index record, first, words, cells;
} pith_record_place;

#define PITH_GENERIC_FILE "exchange_generic.h"
#define PITH_GENERIC_TYPES (PITH_WITH_U8 | PITH_WITH_U16 | PITH_WITH_U32 | PITH_WITH_U64)
#include <pith/generic.h>

#endif
