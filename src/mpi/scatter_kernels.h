/* The bins of a halo's ghosts, on their way to the rows' owners. A row is `reals` sums of three slots. */
#ifndef PITH_MPI_SCATTER_KERNELS_H
#define PITH_MPI_SCATTER_KERNELS_H

#include <pith/detail/bins.h>

/* Ghost g goes to place order[g], or to place g if `order` is empty. */
PITH_FOR_2D(pith_take_ghost_bins, g, part, (VALUE, pith_index, own_rows), (VALUE, int, reals),
            (VALUE, bool, is_ordered), (IN, int32_t, order), (INOUT, uint64_t, bins),
            (OUT, uint64_t, parcels))
{
    const pith_index sum = (own_rows + g) * reals + part / 3,
                     to = (is_ordered ? g : order[g]) * 3 * reals + part;
    const pith_slot_ slot = pith_take_slot_(&bins[pith_slot_place_(sum, (uint32_t)(part % 3))]);
    parcels[2 * to] = slot.word_;
    parcels[2 * to + 1] = slot.carry_;
}

PITH_FOR_2D(pith_join_ghost_bins, k, part, (VALUE, int, reals), (IN, int32_t, rows), (IN, uint64_t, parcels),
            (INOUT, uint64_t, bins))
{
    const pith_index sum = (pith_index)rows[k] * reals + part / 3, from = k * 3 * reals + part;
    if (parcels[2 * from])
        pith_join_slot_at_(&bins[pith_slot_place_(sum, (uint32_t)(part % 3))],
                           (pith_slot_){parcels[2 * from], parcels[2 * from + 1]});
}

#endif
