/* Kernels that make model matrices. */
#ifndef PITH_SPARSE_BUILD_GENERATE_KERNELS_H
#define PITH_SPARSE_BUILD_GENERATE_KERNELS_H

#include <pith/kernel.h>
#include <pith/random.h>

/* ---- Laplacians ---- */

typedef struct pith_grid {
    int32_t dimensions, side;
    int32_t first_row;
    pith_index first_entry;
} pith_grid;

/* The entries in the rows before `row`: a full stencil each, less one for each face that a row's point is on.
 */
static inline pith_index pith_grid_entries_before(const pith_grid grid, int32_t row)
{
    pith_index entries = (pith_index)row * (2 * grid.dimensions + 1);
    for (int32_t d = 0, stride = 1; d < grid.dimensions && row > 0; ++d, stride *= grid.side) {
        const int32_t period = stride * grid.side, rest = row % period;
        entries -= (pith_index)(row / period) * stride * 2;
        entries -= pith_min(rest, stride) + pith_max(rest - (period - stride), 0);
    }
    return entries;
}

PITH_FOR(pith_grid_offsets, i, (VALUE, pith_grid, grid), (OUT, int64_t, offsets))
{
    offsets[i] = pith_grid_entries_before(grid, grid.first_row + (int32_t)i) - grid.first_entry;
}

PITH_FOR(pith_grid_columns, i, (VALUE, pith_grid, grid), (IN, int64_t, offsets), (OUT, int32_t, columns))
{
    const int32_t row = grid.first_row + (int32_t)i;
    pith_index low = offsets[i], high = offsets[i + 1];
    int32_t stride = grid.dimensions == 3 ? grid.side * grid.side : grid.side;
    for (int32_t d = 0; d < grid.dimensions; ++d, stride /= grid.side) {
        const int32_t coordinate = row / stride % grid.side;
        if (coordinate > 0)
            columns[low++] = row - stride;
        if (coordinate < grid.side - 1)
            columns[--high] = row + stride;
    }
    columns[low] = row;
}

#define PITH_GENERIC_FILE "sparse/build/generate_generic.h"
#define PITH_GENERIC_TYPES (PITH_WITH_REALS | PITH_WITH_COMPLEX)
#include <pith/generic.h>

/* ---- R-MAT: each draw picks a quadrant of the matrix, then a quadrant of that, down to one entry ---- */

typedef struct pith_rmat {
    uint64_t seed;
    int32_t scale, first_row, end_row;
} pith_rmat;

typedef struct pith_edge {
    int32_t row, column;
} pith_edge;

/* The quadrants' chances are 0.57, 0.19, 0.19 and 0.05. These are their running sums, in 65536ths. */
#define PITH_TOP_LEFT 37356U
#define PITH_TOP 49807U
#define PITH_NOT_BOTTOM_RIGHT 62259U

static inline pith_edge pith_rmat_edge(const pith_rmat rmat, pith_index draw)
{
    pith_edge edge = {0, 0};
    for (int32_t level = 0; level < rmat.scale; level += 8) {
        const pith_random_block bits = pith_philox(rmat.seed, (uint64_t)level / 8, (uint64_t)draw);
        for (int32_t k = 0; k < 8; ++k) {
            const uint32_t chance = bits.word[k / 2] >> k % 2 * 16 & 0xFFFF;
            const bool bottom = chance >= PITH_TOP,
                       right = chance >= (bottom ? PITH_NOT_BOTTOM_RIGHT : PITH_TOP_LEFT);
            edge.row |= (int32_t)((uint32_t)bottom << (level + k) & ((1U << rmat.scale) - 1));
            edge.column |= (int32_t)((uint32_t)right << (level + k) & ((1U << rmat.scale) - 1));
        }
    }
    return edge;
}

PITH_FOR(pith_draw_edges, draw, (VALUE, pith_rmat, rmat), (OUT, int32_t, rows), (OUT, int32_t, columns))
{
    const pith_edge edge = pith_rmat_edge(rmat, draw);
    rows[draw] = edge.row;
    columns[draw] = edge.column;
}

PITH_REDUCE(pith_count_edges, draw, (SUM, pith_index, kept), (VALUE, pith_rmat, rmat))
{
    const pith_edge edge = pith_rmat_edge(rmat, draw);
    *kept += edge.row >= rmat.first_row && edge.row < rmat.end_row;
}

PITH_SCAN(pith_select_edges, draw, last, (SUM, pith_index, kept), (VALUE, pith_rmat, rmat),
          (OUT, int32_t, rows), (OUT, int32_t, columns))
{
    const pith_edge edge = pith_rmat_edge(rmat, draw);
    if (edge.row < rmat.first_row || edge.row >= rmat.end_row)
        return;
    if (last) {
        rows[*kept] = edge.row - rmat.first_row;
        columns[*kept] = edge.column;
    }
    *kept += 1;
}

#endif
