/* Grouping the nodes of a graph into aggregates. An edge's weight is the coupling of its nodes, or 0 once it
 * has been found weak. */
#ifndef PITH_SOLVER_MULTIGRID_AGGREGATE_KERNELS_H
#define PITH_SOLVER_MULTIGRID_AGGREGATE_KERNELS_H

#include "algorithms/scalars.h"

/* A node's key, which lies between these while it is undecided. */
#define PITH_NO_ROOT 0U
#define PITH_ROOT UINT32_MAX

/* The graph in which each unknown has one edge, to its node. Over one more than the unknowns. */
PITH_FOR(pith_list_nodes, i, (VALUE, pith_index, unknowns), (VALUE, int, block), (OUT, int64_t, offsets),
         (OUT, int32_t, nodes), (OUT, float, ones))
{
    offsets[i] = i;
    if (i < unknowns) {
        nodes[i] = (int32_t)(i / block);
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
PITH_FOR(pith_mark_weak, i, (VALUE, float, share), (VALUE, float, least), (IN, int64_t, offsets),
         (IN, int32_t, columns), (INOUT, float, weights), (OUT, uint32_t, keys))
{
    float strongest = 0;
    for (pith_index e = offsets[i]; e < offsets[i + 1]; ++e)
        strongest = pith_max(strongest, columns[e] == i ? 0 : weights[e]);
    for (pith_index e = offsets[i]; e < offsets[i + 1]; ++e)
        weights[e] = columns[e] != i && weights[e] >= pith_max(share * strongest, least) ? weights[e] : 0;
    keys[i] = strongest >= least ? pith_min(pith_scrambled((uint32_t)i + 1), PITH_ROOT - 1) : PITH_NO_ROOT;
}

/* ---- Roots: a maximal set of nodes that are three strong edges or more apart ---- */

static inline uint32_t pith_highest_near(pith_index i, const int64_t *offsets, const int32_t *columns,
                                         const float *weights, const uint32_t *keys)
{
    uint32_t highest = keys[i];
    for (pith_index e = offsets[i]; e < offsets[i + 1]; ++e)
        highest = pith_max(highest, weights[e] > 0 ? keys[columns[e]] : 0);
    return highest;
}

PITH_FOR(pith_spread_keys, i, (VALUE, bool, begins), (IN, int64_t, offsets), (IN, int32_t, columns),
         (IN, float, weights), (IN, uint32_t, keys), (INOUT, uint32_t, near))
{
    if (begins || near[i] != PITH_ROOT)
        near[i] = pith_highest_near(i, offsets, columns, weights, keys);
}

PITH_REDUCE(pith_choose_roots, i, (SUM, pith_index, undecided), (IN, int64_t, offsets),
            (IN, int32_t, columns), (IN, float, weights), (IN, uint32_t, near), (INOUT, uint32_t, keys))
{
    const uint32_t key = keys[i];
    if (key == PITH_ROOT || key == PITH_NO_ROOT)
        return;
    const uint32_t highest = pith_highest_near(i, offsets, columns, weights, near);
    keys[i] = highest == key ? PITH_ROOT : highest == PITH_ROOT ? PITH_NO_ROOT : key;
    *undecided += highest != key && highest != PITH_ROOT;
}

/* ---- Aggregates, each known by its root until they are numbered ---- */

PITH_FOR(pith_plant_roots, i, (IN, uint32_t, keys), (OUT, int32_t, aggregates))
{
    aggregates[i] = keys[i] == PITH_ROOT ? (int32_t)i : -1;
}

/* A node without an aggregate takes that of its strongest neighbour which has one. */
PITH_FOR(pith_join_neighbours, i, (IN, int64_t, offsets), (IN, int32_t, columns), (IN, float, weights),
         (IN, int32_t, before), (OUT, int32_t, after))
{
    int32_t chosen = before[i];
    float strongest = 0;
    for (pith_index e = offsets[i]; before[i] < 0 && e < offsets[i + 1]; ++e) {
        const float weight = weights[e];
        const int32_t theirs = before[columns[e]];
        if (weight > strongest && theirs >= 0) {
            chosen = theirs;
            strongest = weight;
        }
    }
    after[i] = chosen;
}

PITH_SCAN(pith_number_roots, i, last, (SUM, pith_index, count), (IN, int32_t, roots),
          (OUT, uint32_t, numbers))
{
    if (last)
        numbers[i] = (uint32_t)*count;
    *count += roots[i] == i;
}

/* A node without an aggregate gets the number after the last. */
PITH_FOR(pith_number_aggregates, i, (VALUE, int32_t, count), (IN, uint32_t, numbers),
         (INOUT, int32_t, aggregates))
{
    aggregates[i] = aggregates[i] < 0 ? count : (int32_t)numbers[aggregates[i]];
}

#define PITH_GENERIC_FILE "solver/multigrid/aggregate_generic.h"
#define PITH_GENERIC_TYPES (PITH_WITH_REALS | PITH_WITH_COMPLEX)
#include <pith/generic.h>

#endif
