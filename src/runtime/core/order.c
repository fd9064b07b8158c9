#include "runtime/core/order.h"

#include "runtime/core/integers.h"

enum { SHORTEST_CHUNK = 1024, LONGEST_CHUNK = 8192, ENOUGH_CHUNKS = 1024 };

pith_index pith_chunk_length(pith_index terms)
{
    pith_index chunk = SHORTEST_CHUNK;
    while (chunk < LONGEST_CHUNK && terms > chunk * ENOUGH_CHUNKS)
        chunk *= 2;
    return chunk;
}

pith_order pith_order_of(const pith_domain *domain)
{
    pith_order order = {.terms = domain->count > 0};
    for (int d = 0; d < 3; ++d) {
        const pith_index extent = pith_larger(domain->extent[d], 1);
        const bool whole =
            domain->tile[d] == PITH_AUTO || (domain->tile[d] >= extent && !domain->distributed);
        order.radix[d] = whole ? 1 : pith_ceil_div(extent, domain->tile[d]);
        order.radix[3 + d] = whole ? extent : domain->tile[d];
        order.terms *= order.radix[d] * order.radix[3 + d];
    }
    order.chunk = domain->distributed ? domain->distributed->chunk : pith_chunk_length(order.terms);
    order.chunks = pith_larger(pith_ceil_div(order.terms, order.chunk), 1);
    return order;
}

void pith_split_term(const pith_order *order, pith_index term, pith_index digit[6])
{
    for (int d = 5; d > 0; --d) {
        digit[d] = term % order->radix[d];
        term /= order->radix[d];
    }
    digit[0] = term;
}
