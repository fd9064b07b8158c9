/* The arrays of a matrix in host memory, on their way to or from a device. */
#ifndef PITH_MPI_HOST_ROWS_H
#define PITH_MPI_HOST_ROWS_H

#include <pith/sparse.h>

typedef struct pith_host_rows {
    pith_view *views[3];
    int64_t *offsets;
    int32_t *columns;
    char *values;
    pith_index value_bytes;
} pith_host_rows;

/* These two start from a zeroed struct, to be dropped whatever the status. The first sets only offsets[0].
 */
pith_status pith_host_rows_create(pith_index rows, pith_index entries, pith_type type, pith_host_rows *host);
pith_status pith_host_rows_fetch(const pith_matrix *matrix, pith_host_rows *host);

/* Makes a matrix on the queue's device. Afterwards the struct may only be dropped. */
pith_status pith_host_rows_deliver(pith_queue *queue, pith_host_rows *host, pith_index cols,
                                   pith_matrix **matrix);

void pith_host_rows_drop(pith_host_rows *host);

#endif
