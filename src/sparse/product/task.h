/* The units of work that a product is cut into, and the order in which it sums a row.
 *
 * A short row is summed from left to right. A longer one is cut into pieces. Lane l of a piece sums its terms
 * l, l + PITH_ROW_LANES, and so on, and a tree over neighbouring lanes joins them. If there are several
 * pieces, their sums are the terms of one more such step. Users store these bits, so the constants may never
 * change. */
#ifndef PITH_SPARSE_PRODUCT_TASK_H
#define PITH_SPARSE_PRODUCT_TASK_H

#include <pith/kernel.h>

#define PITH_SHORT_ROW 64
#define PITH_ROW_PIECE 1024
#define PITH_ROW_LANES 32

/* On a CPU, a task's short rows lie within one aligned run of this many. */
#define PITH_SERIAL_TILE 128

/* Tasks of the first two kinds are in one list, in the order of their rows; the others, pieces, in another.
 */

/* Neighbouring short rows. */
#define PITH_TASK_ROWS 0
/* The same, where each row's columns are those of the row above plus one, as they are in a band or inside a
 * grid. The product reads only the first row's columns, and no offsets: a third less memory traffic. */
#define PITH_TASK_BAND 1
/* A long row of one piece. */
#define PITH_TASK_ROW 2
/* One piece of several. */
#define PITH_TASK_PIECE 3

typedef struct pith_row_task {
    alignas(16) int64_t begin; /* the first entry */
    int32_t row;               /* the first row; for a piece of several, where its sum is kept */
    uint16_t entries;
    uint8_t rows, kind;
} pith_row_task;

/* A row of several pieces, and where the sum of the first is kept. */
typedef struct pith_split_row {
    int32_t row, first;
} pith_split_row;

static inline pith_index pith_row_pieces(pith_index length)
{
    return (length + PITH_ROW_PIECE - 1) / PITH_ROW_PIECE;
}

#endif
