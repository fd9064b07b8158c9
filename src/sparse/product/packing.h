/* Where a few columns hold most of the entries, a product first packs x with those at the front. They then
 * share cache lines, and many more of them stay in the cache. */
#ifndef PITH_SPARSE_PRODUCT_PACKING_H
#define PITH_SPARSE_PRODUCT_PACKING_H

#include <pith/sparse.h>

/* Both views are NULL if packing would not pay. */
typedef struct pith_packing {
    pith_view *order;   /* the column of each packed element; columns with no entry have none */
    pith_view *columns; /* the matrix's, as places in the packed x */
} pith_packing;

/* The caller releases the views whatever the status. */
pith_status pith_packing_find(pith_queue *queue, const pith_matrix *matrix, pith_packing *packing);

#endif
