/* The banner and the size line of a Matrix Market file. */
#ifndef PITH_SPARSE_IO_HEADER_H
#define PITH_SPARSE_IO_HEADER_H

#include "sparse/io/text.h"

#include <pith/matrix_market.h>

typedef enum pith_format { PITH_COORDINATE, PITH_ARRAY } pith_format;
typedef enum pith_field {
    PITH_FIELD_REAL,
    PITH_FIELD_INTEGER,
    PITH_FIELD_COMPLEX,
    PITH_FIELD_PATTERN
} pith_field;
typedef enum pith_symmetry {
    PITH_GENERAL,
    PITH_SYMMETRIC,
    PITH_SKEW_SYMMETRIC,
    PITH_HERMITIAN
} pith_symmetry;

typedef struct pith_header {
    pith_format format;
    pith_field field;
    pith_symmetry symmetry;
    bool vector; /* the file gives no column, in its size or its entries */
    pith_index rows, cols, entries;
    pith_index line; /* of the size */
} pith_header;

/* Refuses more entries than the file has room for. Leaves in `rest` what follows the size line in its block.
 */
pith_status pith_header_read(pith_text *text, pith_header *header, pith_lines *rest);

pith_matrix_market_header pith_header_describe(const pith_header *header);

/* The value across the diagonal, in a file that is not general. */
static inline pith_cf64 pith_mirror_image(pith_symmetry symmetry, pith_cf64 v)
{
    return (pith_cf64){symmetry == PITH_SKEW_SYMMETRIC ? -v.re : v.re,
                       symmetry == PITH_SYMMETRIC ? v.im : -v.im};
}

/* How many of each a line of data holds. */
static inline int pith_indices_per_entry(const pith_header *header)
{
    return header->format == PITH_ARRAY ? 0 : 2 - header->vector;
}

static inline int pith_numbers_per_entry(const pith_header *header)
{
    return header->field == PITH_FIELD_PATTERN ? 0 : 1 + (header->field == PITH_FIELD_COMPLEX);
}

#endif
