/* From a file's triplets to compressed rows, on the host. It takes the steps of pith_matrix_from_triplets,
 * but mirrors entries as it places them and frees the triplets half way, which is what bounds a read's
 * memory. */
#ifndef PITH_SPARSE_IO_ASSEMBLE_H
#define PITH_SPARSE_IO_ASSEMBLE_H

#include "sparse/io/entries.h"

/* Sorted rows with no repeats. */
typedef struct pith_compressed_rows {
    pith_view *offsets, *columns, *values;
    pith_index repeats; /* that were summed */
} pith_compressed_rows;

/* The most memory that the triplets and the rows take together. */
double pith_assembly_bytes(const pith_header *header, pith_type type);

/* The rows are in host memory, and are made by `queue` if it is a CPU's. Releases the triplets as soon as
 * it can. Release the rows whatever the status. */
pith_status pith_assemble(pith_queue *queue, const pith_header *header, pith_triplets *triplets,
                          pith_compressed_rows *rows);

void pith_compressed_rows_release(pith_compressed_rows *rows);

#endif
