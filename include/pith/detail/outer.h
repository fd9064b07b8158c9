/* A range of more than three dimensions runs as one of three, whose first counts through all the outer ones.
 */
#ifndef PITH_DETAIL_OUTER_H
#define PITH_DETAIL_OUTER_H

typedef struct pith_outer_ {
    pith_index begin_[4], extent_[4];
} pith_outer_;

typedef struct pith_outer_indices_ {
    pith_index index_[4];
} pith_outer_indices_;

/* A GPU divides 32 bits several times faster than 64. */
PITH_FUNCTION pith_outer_indices_ pith_split_outer_(pith_index flat, pith_outer_ outer, int count)
{
    pith_outer_indices_ found;
    PITH_UNROLL
    for (int d = count - 1; d > 0; --d) {
        const pith_index extent = outer.extent_[d];
        const pith_index rest =
            !PITH_ON_CPU && (flat | extent) >> 32 == 0 ? (uint32_t)flat / (uint32_t)extent : flat / extent;
        found.index_[d] = outer.begin_[d] + flat - rest * extent;
        flat = rest;
    }
    found.index_[0] = outer.begin_[0] + flat;
    return found;
}

#endif
