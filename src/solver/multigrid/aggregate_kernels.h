/* Grouping the nodes of a graph into aggregates. An edge's weight is the coupling of its nodes, or 0 once it
 * has been found weak. `first` is the number of this process's first row, and theirs[places[e]] is what `own`
 * holds for the end of edge e. */
#ifndef PITH_SOLVER_MULTIGRID_AGGREGATE_KERNELS_H
#define PITH_SOLVER_MULTIGRID_AGGREGATE_KERNELS_H

#include "algorithms/scalars.h"

/* A node's key, which lies between these while it is undecided. */
#define PITH_NO_ROOT 0U
#define PITH_ROOT UINT32_MAX

/* The graph in which each unknown has one edge, to its node. Over one more than the unknowns. */
PITH_FOR(pith_list_nodes, i, (VALUE, pith_index, first), (VALUE, pith_index, unknowns), (VALUE, int, block),
         (OUT, int64_t, offsets), (OUT, int32_t, nodes), (OUT, float, ones))
{
    offsets[i] = i;
    if (i < unknowns) {
        nodes[i] = (int32_t)((first + i) / block);
        ones[i] = 1;
    }
}

/* Counts the rows that have other columns than the first of their block. */
PITH_REDUCE(pith_count_odd_rows, i, (SUM, pith_index, odd), (VALUE, int, block), (IN, int64_t, offsets),
            (IN, int32_t, columns))
{
    const pith_index first = offsets[i - i % block], length = offsets[i + 1] - offsets[i];
    bool differs = length != offsets[i - i % block + 1] - first;
    for (pith_index k = 0; k < length && !differs; ++k)
        differs = columns[first + k] != columns[offsets[i] + k];
    *odd += differs;
}

/* An edge is strong if it has a share of its node's strongest, so it may be strong in one direction only. */
PITH_FOR(pith_mark_weak, i, (VALUE, pith_index, first), (VALUE, float, share), (VALUE, float, least),
         (IN, int64_t, offsets), (IN, int32_t, columns), (INOUT, float, weights), (OUT, uint32_t, keys))
{
    float strongest = 0;
    for (pith_index e = offsets[i]; e < offsets[i + 1]; ++e)
        strongest = pith_max(strongest, columns[e] == first + i ? 0 : weights[e]);
    for (pith_index e = offsets[i]; e < offsets[i + 1]; ++e)
        weights[e] =
            columns[e] != first + i && weights[e] >= pith_max(share * strongest, least) ? weights[e] : 0;
    keys[i] = strongest >= least ? pith_min(pith_scrambled((uint32_t)(first + i) + 1), PITH_ROOT - 1)
                                 : PITH_NO_ROOT;
}

/* ---- Roots: a maximal set of nodes that are three strong edges or more apart ---- */

static inline uint32_t pith_highest_near(pith_index i, const int64_t *offsets, const int32_t *places,
                                         const float *weights, const uint32_t *own, const uint32_t *theirs)
{
    uint32_t highest = own[i];
    for (pith_index e = offsets[i]; e < offsets[i + 1]; ++e)
        highest = pith_max(highest, weights[e] > 0 ? theirs[places[e]] : 0);
    return highest;
}

/* From the keys. */
PITH_FOR(pith_spread_keys, i, (VALUE, bool, begins), (IN, int64_t, offsets), (IN, int32_t, places),
         (IN, float, weights), (IN, uint32_t, own), (IN, uint32_t, theirs), (INOUT, uint32_t, near))
{
    if (begins || near[i] != PITH_ROOT)
        near[i] = pith_highest_near(i, offsets, places, weights, own, theirs);
}

/* From the highest keys that are near. */
PITH_REDUCE(pith_choose_roots, i, (SUM, pith_index, undecided), (IN, int64_t, offsets), (IN, int32_t, places),
            (IN, float, weights), (IN, uint32_t, own), (IN, uint32_t, theirs), (INOUT, uint32_t, keys))
{
    const uint32_t key = keys[i];
    if (key == PITH_ROOT || key == PITH_NO_ROOT)
        return;
    const uint32_t highest = pith_highest_near(i, offsets, places, weights, own, theirs);
    keys[i] = highest == key ? PITH_ROOT : highest == PITH_ROOT ? PITH_NO_ROOT : key;
    *undecided += highest != key && highest != PITH_ROOT;
}

/* ---- Aggregates, in the order of their roots. They count from 1 here, and 0 stands for none ---- */

PITH_SCAN(pith_number_roots, i, last, (SUM, pith_index, count), (IN, uint32_t, keys),
          (OUT, uint32_t, numbers))
{
    if (last)
        numbers[i] = (uint32_t)*count;
    *count += keys[i] == PITH_ROOT;
}

PITH_FOR(pith_plant_roots, i, (VALUE, uint32_t, before), (IN, uint32_t, keys), (INOUT, uint32_t, aggregates))
{
    aggregates[i] = keys[i] == PITH_ROOT ? before + aggregates[i] + 1 : 0;
}

/* A node without an aggregate takes that of its strongest neighbour which has one. */
PITH_FOR(pith_join_neighbours, i, (IN, int64_t, offsets), (IN, int32_t, places), (IN, float, weights),
         (IN, uint32_t, own), (IN, uint32_t, theirs), (OUT, uint32_t, after))
{
    uint32_t chosen = own[i];
    float strongest = 0;
    for (pith_index e = offsets[i]; !own[i] && e < offsets[i + 1]; ++e) {
        const float weight = weights[e];
        const uint32_t other = theirs[places[e]];
        if (weight > strongest && other) {
            chosen = other;
            strongest = weight;
        }
    }
    after[i] = chosen;
}

#define PITH_GENERIC_FILE "solver/multigrid/aggregate_generic.h"
#define PITH_GENERIC_TYPES (PITH_WITH_REALS | PITH_WITH_COMPLEX)
#include <pith/generic.h>

#endif
