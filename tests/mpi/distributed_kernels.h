#ifndef PITH_TESTS_MPI_DISTRIBUTED_KERNELS_H
#define PITH_TESTS_MPI_DISTRIBUTED_KERNELS_H

#include <pith/kernel.h>

PITH_REDUCE(summarize, i, (SUM, double, sum), (MINLOC, pith_loc_f64, least), (VALUE, pith_index, first),
            (IN, double, x))
{
    *sum += x[i];
    *least = pith_minloc(*least, x[i], first + i);
}

/* Needs no memory, so that the range can be long. */
PITH_REDUCE(harmonic, i, (SUM, float, sum), (VALUE, pith_index, first), (VALUE, pith_index, forbidden))
{
    PITH_ASSERT(first + i != forbidden);
    *sum += (i % 2 == 0 ? 1.0F : -0.99F) / (float)(first + i + 1);
}

PITH_SCAN(count_up, i, last, (SUM, int32_t, count))
{
    *count += 1;
}

PITH_FOR(deposit_pairs, k, (IN, pith_index, places), (IN, double, terms), (SCATTER, pith_cf64, sums))
{
    sums[places[k]].re += terms[k];
    sums[places[k]].im -= 1 / terms[k];
}

#endif
