/* The steps of reading a Matrix Market file that do not depend on who parses its entries. */
#ifndef PITH_SPARSE_IO_READ_H
#define PITH_SPARSE_IO_READ_H

#include "sparse/io/assemble.h"

typedef struct pith_reading {
    pith_matrix_market_options options; /* with the defaults filled in */
    bool as_vector;
    pith_header header;
    pith_compressed_rows rows;
} pith_reading;

PITH_INTERNAL pith_status pith_reading_take_options(pith_reading *r, pith_device *device,
                                                    const pith_matrix_market_options *options);

/* Reads the header, settles the type, and refuses what could not be delivered. `rest` follows the header.
 * Close the text whatever the status. */
PITH_INTERNAL pith_status pith_reading_open(pith_reading *r, const char *path, pith_text *text,
                                            pith_lines *rest);

/* For a file in which positions repeat, and which has entries on both sides of the diagonal from those lines.
 */
PITH_INTERNAL pith_status pith_check_repeats(const pith_text *text, const pith_header *header,
                                             pith_index line_below, pith_index line_above);

/* The rows as a vector of `count` elements on the queue's device. The caller releases it whatever the status.
 */
PITH_INTERNAL pith_status pith_reading_make_vector(const pith_reading *r, pith_queue *queue,
                                                   const char *label, pith_index count, pith_view **vector);

/* Releases the rows, reports the header after a success, and returns `status`. */
PITH_INTERNAL pith_status pith_reading_finish(pith_reading *r, pith_status status);

#endif
