/* The lines of a text file, dealt out in rounds. In each, every rank gets the share that follows the share of
 * the rank before. The ranks read a plain file themselves if they all see it. Otherwise, as for gzip or a
 * pipe, rank 0 reads and hands out blocks. */
#ifndef PITH_MPI_SHARES_H
#define PITH_MPI_SHARES_H

#include "sparse/io/text.h"

#include <limits.h>
#include <mpi.h>

typedef struct pith_shares {
    MPI_Comm comm;
    int rank, ranks;
    char path[PATH_MAX]; /* rank 0's */
    pith_text text;      /* open on rank 0 alone; its failure is what ended this rank's latest share */
    pith_lines rest;     /* what rank 0 has read, and not yet handed out */
    bool ended;          /* on all ranks: there are no more rounds */

    int descriptor; /* -1 unless the ranks read for themselves */
    pith_index next, end, share_bytes;
    char *buffer;
} pith_shares;

/* Goes on from a `text` and a `rest` that rank 0 has set. A share has about `most_bytes` at most. */
pith_status pith_shares_begin(pith_shares *shares, pith_index most_bytes);

/* This rank's share of the next round, which may be empty. */
pith_lines pith_shares_next(pith_shares *shares);

/* For a struct that started as zeros and a descriptor of -1. */
void pith_shares_close(pith_shares *shares);

#endif
