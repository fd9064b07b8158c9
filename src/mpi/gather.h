/* Gathering and scattering elements of any type, in order on a queue. The views have been checked, and the
 * indices are PITH_I32. */
#ifndef PITH_MPI_GATHER_H
#define PITH_MPI_GATHER_H

#include <pith/view.h>

/* An element, as so many words. */
typedef struct pith_mpi_words {
    pith_type word;
    int32_t words;
} pith_mpi_words;

pith_mpi_words pith_mpi_words_of(const pith_view *view);

/* Fills `head` and then `tail`, which may be NULL, with from[indices[k]]. */
pith_status pith_mpi_gather(pith_queue *queue, pith_view *head, pith_view *tail, pith_view *from,
                            pith_view *indices);

/* to[places[k]] = from[k] */
pith_status pith_mpi_scatter(pith_queue *queue, pith_view *to, pith_view *from, pith_view *places);

#endif
