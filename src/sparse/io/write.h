/* Writing a vector that several processes hold. */
#ifndef PITH_SPARSE_IO_WRITE_H
#define PITH_SPARSE_IO_WRITE_H

#include <pith/matrix_market.h>

/* Writes the lines of a checked part of a vector that has `rows` in all, after the header if it is the first.
 */
pith_status pith_write_vector_part(pith_queue *queue, FILE *stream, pith_view *part, pith_index rows,
                                   bool is_first);

#endif
