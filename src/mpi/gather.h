/* Gathering and scattering elements of any type, in order on a queue. The views have been checked, and the
 * indices are PITH_I32. */
#ifndef PITH_MPI_MOVE_H
#define PITH_MPI_MOVE_H

#include <pith/view.h>

/* Fills `head` and then `tail`, which may be NULL, with from[picks[k]]. */
pith_status pith_mpi_gather(pith_queue *queue, pith_view *head, pith_view *tail, pith_view *from,
                            pith_view *picks);

/* to[places[k]] = from[k] */
pith_status pith_mpi_scatter(pith_queue *queue, pith_view *to, pith_view *from, pith_view *places);

#endif
