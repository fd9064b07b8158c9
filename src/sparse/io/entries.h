/* The lines of data in a Matrix Market file, parsed in parallel into triplets. */
#ifndef PITH_SPARSE_IO_ENTRIES_H
#define PITH_SPARSE_IO_ENTRIES_H

#include "sparse/io/header.h"

/* In host memory and in the file's order, with indices from 0. */
typedef struct pith_triplets {
    pith_view *rows, *columns, *values;
    pith_index line_below, line_above; /* the first on each side of the diagonal, or 0 */
} pith_triplets;

pith_tally pith_entries_count(pith_lines lines);

/* Reads `lines` and the rest of the text into room for so many entries. *tally is what precedes them, and
 * grows by what is read. Drop the triplets whatever the status. */
pith_status pith_entries_read(pith_text *text, pith_lines lines, pith_tally *tally, pith_index room,
                              const pith_header *header, pith_type type, int threads,
                              pith_triplets *triplets);

/* Refuses a file that has too few entries in all. */
pith_status pith_entries_check_total(const pith_text *text, const pith_header *header, pith_tally total);

/* Frees the entries, and may be repeated. */
void pith_triplets_drop(pith_triplets *triplets);

#endif
