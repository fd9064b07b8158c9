/* Sparse algebra on matrices whose rows the ranks share, as a pith_collectives has it. Entries travel through
 * host memory, and products are formed on the device. */
#ifndef PITH_MPI_ALGEBRA_H
#define PITH_MPI_ALGEBRA_H

#include "mpi/partition.h"

pith_status pith_mpi_move_rows(pith_queue *queue, const pith_matrix_part *a, pith_matrix_part *made);
pith_status pith_mpi_transpose(pith_queue *queue, const pith_matrix_part *a, pith_matrix_part *made);
pith_status pith_mpi_product(pith_queue *queue, const pith_matrix_part *a, const pith_matrix_part *b,
                             pith_matrix_part *made);

#endif
