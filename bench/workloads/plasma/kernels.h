#include <pith/kernel.h>

#include "particle.h"

PITH_VIEWS(electrons, (INOUT, double, x), (INOUT, double, y), (INOUT, double, vx), (INOUT, double, vy));

static inline void put_electron(const electrons *all, pith_index p, electron e)
{
    all->x[p] = e.x;
    all->y[p] = e.y;
    all->vx[p] = e.vx;
    all->vy[p] = e.vy;
}

/* ---- The electrons ---- */

PITH_FOR(plasma_load, p, (VALUE, mesh, m), (VALUE, pith_index, count), (VIEWS, electrons, all))
{
    put_electron(&all, p, initial_electron(m, p, count));
}

PITH_FOR(plasma_find_cells, p, (VALUE, mesh, m), (VIEWS, electrons, all), (OUT, int32_t, cells))
{
    cells[p] = (int)all.y[p] * m.nx + (int)all.x[p];
}

PITH_FOR(plasma_deposit, p, (VALUE, mesh, m), (VALUE, double, weight), (VIEWS, electrons, all),
         (SCATTER, double, density))
{
    const cloud c = cloud_at(m, all.x[p], all.y[p]);
    for (int k = 0; k < 4; k++)
        density[c.node[k]] += weight * c.share[k];
}

PITH_FOR(plasma_push, p, (VALUE, mesh, m), (VALUE, double, kick), (IN, double, field_x),
         (IN, double, field_y), (VIEWS, electrons, all))
{
    put_electron(&all, p,
                 pushed(m, (electron){all.x[p], all.y[p], all.vx[p], all.vy[p]}, kick, field_x, field_y));
}

/* ---- The field ---- */

static inline int preceding(int i, int n)
{
    return i > 0 ? i - 1 : n - 1;
}

/* Minus the periodic Laplacian, times the square of the width. A potential is free by a constant, so the
 * first node is also tied to zero; that changes nothing else, since the box is neutral. */
PITH_FOR_2D(plasma_laplacian, i, j, (VALUE, mesh, m), (OUT, int64_t, offsets), (OUT, int32_t, columns),
            (OUT, double, values))
{
    const int row = (int)i, column = (int)j, node = row * m.nx + column;
    const int neighbours[5] = {node, preceding(row, m.ny) * m.nx + column,
                               following(row, m.ny) * m.nx + column, row * m.nx + preceding(column, m.nx),
                               row * m.nx + following(column, m.nx)};
    offsets[node + 1] = 5 * (node + 1L);
    for (int k = 0; k < 5; k++) {
        columns[5L * node + k] = neighbours[k];
        values[5L * node + k] = k > 0 ? -1 : node > 0 ? 4 : 5;
    }
}

/* The ions are a uniform background. */
PITH_FOR(plasma_charge, node, (VALUE, mesh, m), (IN, double, density), (OUT, double, charge))
{
    charge[node] = (1 - density[node]) * m.width * m.width;
}

PITH_REDUCE_2D(plasma_field, i, j, (SUM, double, energy), (VALUE, mesh, m), (IN, double, potential),
               (OUT, double, field_x), (OUT, double, field_y))
{
    const pith_index row = i * m.nx;
    const double x =
        (potential[row + preceding((int)j, m.nx)] - potential[row + following((int)j, m.nx)]) / (2 * m.width);
    const int below = preceding((int)i, m.ny) * m.nx, above = following((int)i, m.ny) * m.nx;
    const double y = (potential[below + j] - potential[above + j]) / (2 * m.width);
    field_x[row + j] = x;
    field_y[row + j] = y;
    *energy += (x * x + y * y) / (2.0 * m.nx * m.ny);
}

PITH_FOR_2D(plasma_freeze, i, j, (VALUE, mesh, m), (OUT, double, field_x), (OUT, double, field_y))
{
    field_x[i * m.nx + j] = frozen_field(m, j);
    field_y[i * m.nx + j] = 0;
}
