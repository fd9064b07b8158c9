/* The header of NumPy's .npy format, versions 1 to 3, for Pith's scalar types. */
#ifndef PITH_ALGORITHMS_NPY_H
#define PITH_ALGORITHMS_NPY_H

#include "runtime/core/status.h"

#include <pith/view.h>
#include <stdio.h>

#define PITH_NPY_MAGIC "\x93NUMPY"

typedef struct pith_npy_header {
    pith_shape shape;
    bool is_column_major, has_other_byte_order;
    int64_t bytes; /* its own */
} pith_npy_header;

/* Refuses a stream of `size` bytes unless it holds one whole array of `type`, which messages call `label`. */
PITH_INTERNAL pith_status pith_npy_read_header(FILE *stream, int64_t size, const char *label, pith_type type,
                                               pith_npy_header *found);

/* Puts elements of that array into this machine's order of bytes. */
PITH_INTERNAL void pith_npy_order_bytes(const pith_npy_header *of, pith_type type, pith_index count,
                                        void *elements);

/* Of a row-major array, as version 1. Errors stay in the stream. */
PITH_INTERNAL void pith_npy_write_header(FILE *stream, pith_type type, pith_shape shape);

/* As Python writes it: "(3,)" or "(2, 5)". */
enum { PITH_SHAPE_TEXT = 160 };
PITH_INTERNAL const char *pith_npy_shape(pith_shape shape, char text[PITH_SHAPE_TEXT]);

#endif
