/* Kernels for products with vectors. Both kinds follow the order in task.h, so they give the same bits. */
#ifndef PITH_SPARSE_PRODUCT_MULTIPLY_KERNELS_H
#define PITH_SPARSE_PRODUCT_MULTIPLY_KERNELS_H

#include "sparse/product/task.h"

/* The rows of a band that a CPU sums side by side. */
#define PITH_BAND_ROWS 8

/* How many entries ahead a CPU asks for a band, and for a piece. */
#define PITH_BAND_AHEAD 512
#define PITH_PIECE_AHEAD 256

/* How many rows ahead for the part of x that a band is the first to read. */
#define PITH_X_AHEAD 128

/* And how many tasks ahead for the first columns of each, and for the list of them itself. */
#define PITH_TASKS_AHEAD 4
#define PITH_TASK_LIST_AHEAD 24

/* The entries that each member of a team loads before it uses any: at most; in a piece; and in the short rows
 * of a power-law matrix, where the cache that scratch would take is worth more than loads in flight. */
#define PITH_ROUND_LOADS 8
#define PITH_PIECE_LOADS 4
#define PITH_SCATTERED_LOADS 2

/* Where a round's products lie in scratch: padded, or rows of 8, 16 or 32 entries would all meet in one bank.
 */
#define PITH_PADDED(k) ((k) + (k) / 32)

typedef struct pith_product {
    pith_cf64 alpha, beta;
    pith_index tasks, pieces;
    pith_index cost;       /* pith_work_before the end of the matrix */
    int32_t exceeds_cache; /* whether the values alone would push the start of y out of the cache */
} pith_product;

/* A row costs about as much as three entries. */
static inline pith_index pith_work_before(pith_index entry, pith_index row)
{
    return entry + 3 * row;
}

/* The first task of a share, when the work is cut into equal ones. */
static inline pith_index pith_first_task(const pith_product product, const pith_row_task *tasks,
                                         pith_index share, pith_index shares)
{
    const pith_index work = (product.cost + shares - 1) / shares * share;
    pith_index low = 0, high = product.tasks;
    while (low < high) {
        const pith_index middle = (low + high) / 2;
        if (pith_work_before(tasks[middle].begin, tasks[middle].row) < work)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

#define PITH_GENERIC_FILE "sparse/product/multiply_generic.h"
#define PITH_GENERIC_TYPES (PITH_WITH_REALS | PITH_WITH_COMPLEX)
#include <pith/generic.h>

#endif
