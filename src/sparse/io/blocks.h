/* A text file is read in blocks of whole lines. */
#ifndef PITH_SPARSE_IO_BLOCKS_H
#define PITH_SPARSE_IO_BLOCKS_H

#include <pith/scalars.h>

enum {
    PITH_TEXT_BLOCK_BYTES = 4 << 20, /* a line of fewer is always accepted */
    PITH_FAILURE_BYTES = 256         /* of the reason why the blocks ended early */
};

/* Each line ends with '\n'. */
typedef struct pith_lines {
    const char *begin, *end;
} pith_lines;

typedef struct pith_tally {
    pith_index lines, entries;
} pith_tally;

#endif
