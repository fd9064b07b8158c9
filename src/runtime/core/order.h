/* Cuts a range into the chunks of the fixed order. Users store the bits that depend on this. */
#ifndef PITH_CORE_ORDER_H
#define PITH_CORE_ORDER_H

#include "runtime/core/launch.h"

typedef struct pith_order {
    /* A term's number has six digits: its tile's three coordinates, then its own in the tile. Tiles at the
     * range's edge count as whole, and their missing terms are skipped. */
    pith_index radix[6];
    pith_index terms, chunk, chunks; /* an empty range has one chunk */
} pith_order;

/* The terms in each chunk of a range that has `terms`. */
pith_index pith_chunk_length(pith_index terms);

pith_order pith_order_of(const pith_domain *domain);

/* The first digit takes whatever is left. */
void pith_split_term(const pith_order *order, pith_index term, pith_index digit[6]);

#endif
