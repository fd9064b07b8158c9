/* Reading one Matrix Market file with several processes, each of which parses some of its blocks and ends up
 * with some of its rows. These are the steps that need no other process, in the order in which they are
 * taken. */
#ifndef PITH_SPARSE_IO_BLOCK_READER_H
#define PITH_SPARSE_IO_BLOCK_READER_H

#include "sparse/io/blocks.h"

#include <limits.h>
#include <pith/matrix_market.h>

typedef struct pith_block_reader pith_block_reader;

/* What the process that opens the file tells the others, as bytes. */
typedef struct pith_file_facts {
    char path[PATH_MAX];
    pith_type type;
    pith_index rows, cols; /* a vector is one column */
    pith_index header_lines;
    pith_index data_offset; /* where the next line starts; -1 unless the text is the file's own bytes */
    char header[64];        /* the reader's own */
} pith_file_facts;

typedef struct pith_text_block {
    pith_lines lines;
    char failure[PITH_FAILURE_BYTES]; /* that cut it short, or "" */
} pith_text_block;

/* Entries in coordinate format, in host memory and with indices from 0. */
typedef struct pith_coo {
    int32_t *rows, *columns;
    char *values;
    pith_index count;
} pith_coo;

/* Sorted rows in host memory, which the reader owns. */
typedef struct pith_rows_read {
    const int64_t *offsets;
    const int32_t *columns;
    const void *values;
    int64_t triangles[3]; /* for check_triangles */
} pith_rows_read;

typedef struct pith_block_reader_steps {
    /* *settled has the defaults filled in, and the caller may lower its limits. */
    pith_status (*create)(pith_device *device, const pith_matrix_market_options *options, bool as_vector,
                          pith_block_reader **reader, pith_matrix_market_options **settled);

    /* One process reads the header, and all adopt its facts, which outlive the reader. */
    pith_status (*open)(pith_block_reader *reader, const char *path, pith_file_facts *facts);
    void (*adopt)(pith_block_reader *reader, const pith_file_facts *facts);

    /* For the process that opened the file. The block is empty at the end, and valid until the next call. */
    pith_text_block (*next_block)(pith_block_reader *reader);

    pith_tally (*count)(pith_lines lines);

    /* A block of `count` entries that follows `before` in the file. The list has their mirror images too, and
     * is valid until the next step. */
    pith_status (*parse)(pith_block_reader *reader, const pith_text_block *block, pith_tally before,
                         pith_index count, pith_coo *entries);

    /* Makes this process's `rows` from their entries, once all blocks have come to `total`. */
    pith_status (*assemble)(pith_block_reader *reader, pith_queue *queue, pith_tally total,
                            const pith_coo *entries, pith_index rows, pith_rows_read *made);

    /* Takes the least of each number over all processes, and refuses a full matrix that claims a symmetry. */
    pith_status (*check_triangles)(const pith_block_reader *reader, const int64_t triangles[3]);

    /* The rows as a new vector on the queue's device. */
    pith_status (*make_vector)(const pith_block_reader *reader, pith_queue *queue, pith_view **vector);

    /* Frees a reader, or ignores NULL. After a success it fills in the options' `header`. */
    void (*destroy)(pith_block_reader *reader, bool succeeded);
} pith_block_reader_steps;

extern const pith_block_reader_steps pith_block_reading;

#endif
