/* The inside of a distributed matrix.
 *
 * A rank's rows are split between two ordinary matrices, and no row is cut or reordered, so its sum has the
 * bits that it has on one device. Interior rows need only the rank's own part of x. Boundary rows read a
 * short vector of their own, into which the halo gathers all that they need. */
#ifndef PITH_MPI_MATRIX_H
#define PITH_MPI_MATRIX_H

#include "mpi/halo.h"

struct pith_mpi_matrix {
    pith_mpi_matrix_info info;
    long references;

    pith_matrix *interior; /* from the first interior row to the last; boundary rows among them are empty */
    pith_index interior_first;

    pith_matrix *boundary;
    pith_view *boundary_rows, *boundary_y;
    pith_view *boundary_x;
    pith_index *boundary_columns; /* global, for each element of boundary_x; in host memory */
    pith_mpi_halo *halo;
};

/* A rank's rows in host memory, with global columns of either width. */
typedef struct pith_mpi_rows {
    const int64_t *offsets, *wide_columns;
    const int32_t *narrow_columns;
    pith_type type;
    const void *values;
} pith_mpi_rows;

/* Local: checks the rows, and fills in the matrix from `interior` to `boundary_columns`. */
pith_status pith_mpi_split(const char *call, pith_queue *queue, const pith_mpi_rows *rows,
                           pith_mpi_matrix *m);

/* As pith_mpi_matrix_create, but `cols` is not NULL. */
pith_status pith_mpi_assemble(const char *call, pith_queue *queue, pith_mpi_partition *rows,
                              pith_mpi_partition *cols, const pith_mpi_rows *own, pith_mpi_matrix **matrix);

/* Local: a new matrix of the rank's entries in `count` columns from `first`. */
pith_status pith_mpi_own_entries(pith_queue *queue, const pith_mpi_matrix *matrix, pith_index first,
                                 pith_index count, pith_matrix **block);

/* Local. The rows and columns are partitioned alike. */
pith_status pith_mpi_own_diagonal(pith_queue *queue, const pith_mpi_matrix *matrix, pith_view *diagonal);

#endif
