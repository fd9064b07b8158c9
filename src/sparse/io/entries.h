/* The lines of data in a Matrix Market file, parsed in parallel into triplets. */
#ifndef PITH_SPARSE_IO_ENTRIES_H
#define PITH_SPARSE_IO_ENTRIES_H

#include "sparse/io/header.h"

/* From the least to the most; empty if that is less. */
typedef struct pith_bounds {
    int32_t least, most;
} pith_bounds;

/* Consecutive entries, and the indices that they reach. */
typedef struct pith_stretch {
    pith_index first, count;
    pith_bounds rows, columns;
} pith_stretch;

/* In host memory and in the file's order, with indices from 0. */
typedef struct pith_triplets {
    pith_view *rows, *columns, *values;
    pith_stretch *stretches;
    pith_index stretch_count;
    pith_index line_below, line_above; /* the first on each side of the diagonal, or 0 */
} pith_triplets;

/* Reads `lines` and the rest of the text. Release the triplets whatever the status. */
pith_status pith_entries_read(pith_text *text, pith_lines lines, const pith_header *header, pith_type type,
                              int threads, pith_triplets *triplets);

/* ---- For a text whose blocks are shared among processes ---- */

typedef struct pith_tally {
    pith_index lines, entries;
} pith_tally;

PITH_INTERNAL pith_tally pith_entries_count(pith_lines lines);

/* Reads `lines` alone, which hold `count` entries and follow `before`. The text gives only its path, and any
 * failure that ended them. Release the triplets whatever the status. */
PITH_INTERNAL pith_status pith_entries_read_block(const pith_text *text, pith_lines lines, pith_tally before,
                                                  pith_index count, const pith_header *header, pith_type type,
                                                  int threads, pith_triplets *triplets);

/* Refuses a file that has too few entries in all. */
PITH_INTERNAL pith_status pith_entries_check_total(const pith_text *text, const pith_header *header,
                                                   pith_tally total);

/* ---- Either way ---- */

/* Frees the entries, and may be repeated. */
PITH_INTERNAL void pith_triplets_release(pith_triplets *triplets);

/* An array in host memory that is not zeroed. */
PITH_INTERNAL pith_status pith_host_array(const char *label, pith_type type, pith_index count,
                                          pith_view **array);

#endif
