/* The steps of reading a Matrix Market file that do not depend on who parses its entries. */
#ifndef PITH_SPARSE_IO_READ_H
#define PITH_SPARSE_IO_READ_H

#include "sparse/io/assemble.h"

typedef struct pith_reading {
    pith_matrix_market_options options; /* with the defaults filled in */
    bool as_vector;
    pith_text text;
    pith_header header;
    pith_lines rest; /* of the header's block */
    pith_triplets triplets;
    pith_compressed_rows rows;
} pith_reading;

void pith_reading_drop(pith_reading *r);

pith_status pith_reading_take_options(pith_reading *r, pith_device *device,
                                      const pith_matrix_market_options *options);

/* Reads the header, settles the type, and refuses what could not be delivered. */
pith_status pith_reading_open(pith_reading *r, const char *path);

/* For a file in which positions repeat, and which has entries on both sides of the diagonal from those lines.
 */
pith_status pith_check_repeats(const pith_reading *r, pith_index line_below, pith_index line_above);

/* The rows as a new vector of `count` elements on the queue's device. */
pith_status pith_reading_make_vector(const pith_reading *r, pith_queue *queue, pith_index count,
                                     pith_view **vector);

/* Fills in the options' `header`, if there is one. */
void pith_reading_report_header(const pith_reading *r);

#endif
