/* The lines of a text file in a block-cyclic distribution: in each round, every rank gets the block that
 * follows the block of the rank before. The ranks read a plain file themselves if they all see it. Otherwise,
 * as for gzip or a pipe, rank 0 reads and sends the blocks. */
#ifndef PITH_MPI_TEXT_BLOCKS_H
#define PITH_MPI_TEXT_BLOCKS_H

#include "mpi/agree.h"

typedef struct pith_text_blocks {
    MPI_Comm comm;
    int rank, ranks;
    pith_block_reader *reader; /* rank 0's has the file open */
    pith_text_block own;       /* of the latest round; it may be empty */
    bool ended;                /* on all ranks: there are no more rounds */

    int descriptor; /* -1 unless the ranks read for themselves */
    pith_index next, end, block_bytes;
    char *buffer;
} pith_text_blocks;

/* Goes on from a struct with its `comm`, its `reader` and a descriptor of -1. A block has about `most_bytes`
 * at most. */
pith_status pith_text_blocks_begin(pith_text_blocks *s, const pith_file_facts *file, pith_index most_bytes);

void pith_text_blocks_next(pith_text_blocks *s);
void pith_text_blocks_drop(pith_text_blocks *s);

#endif
