/* A matrix's arrays where the host can read them, for steps that are one long chain. */
#ifndef PITH_SPARSE_HOST_MATRIX_H
#define PITH_SPARSE_HOST_MATRIX_H

#include "sparse/matrix.h"

typedef struct pith_host_matrix {
    pith_index rows;
    const int64_t *offsets;
    const int32_t *columns;
    const void *values;
    pith_view *mirrors[3];
} pith_host_matrix;

/* It waits. The caller drops a zeroed *host whatever the status. */
pith_status pith_bring_to_host(pith_queue *queue, const pith_matrix *matrix, bool with_values,
                               pith_host_matrix *host);
void pith_host_matrix_drop(pith_host_matrix *host);

#endif
