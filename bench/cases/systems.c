#include "cases/systems.h"

#include "sparse/matrix.h"

system_shape shape_of_system(const problem *p)
{
    const int dimensions = is_variant(p, "poisson3d") || is_variant(p, "jump3d") ? 3 : 2;
    const int block = is_variant(p, "elast") ? 2 : 1;
    return (system_shape){lround(pow(real(p, "unknowns") / block, 1.0 / dimensions)), dimensions, block};
}

static double conductivity(pith_index side, pith_index cell)
{
    return (cell % side / 8 + cell / side % side / 8 + cell / side / side / 8) % 2 ? 1e6 : 1;
}

/* A face between cells has their harmonic mean, and one on the boundary is half a cell away. */
static void make_jumps(pith_index side, const host_matrix *m)
{
#pragma omp parallel for
    for (pith_index row = 0; row < m->rows; row++) {
        const double own = conductivity(side, row);
        double sum = 2 * own * (double)(7 - (m->offsets[row + 1] - m->offsets[row]));
        pith_index diagonal = 0;
        for (pith_index k = m->offsets[row]; k < m->offsets[row + 1]; k++) {
            const double other = conductivity(side, m->columns[k]);
            m->values[k] = -2 * own * other / (own + other);
            if (m->columns[k] == row)
                diagonal = k;
            else
                sum -= m->values[k];
        }
        m->values[diagonal] = sum;
    }
}

/* What couples unknown `a` of a node to unknown `b` of its neighbour, by bilinear elements. */
static double coupling(int block, int a, int b, int dx, int dy)
{
    const double xx = (dx ? -1 : 2) * (dy ? 1 : 4) / 6.0, yy = (dy ? -1 : 2) * (dx ? 1 : 4) / 6.0,
                 xy = -dx * dy / 4.0;
    const double weak = 1e-3, lambda = 0.3 / (1.3 * 0.4), mu = 1 / 2.6;
    if (block == 1)
        return (0.75 + 0.25 * weak) * xx + (0.25 + 0.75 * weak) * yy + (1 - weak) * sqrt(0.75) * xy;
    return a != b ? (lambda + mu) * xy : mu * (xx + yy) + (lambda + mu) * (a ? yy : xx);
}

static pith_status assemble(system_shape s, pith_matrix **matrix)
{
    const pith_index rows = s.block * s.side * s.side, line = s.block * (3 * s.side - 2);
    PITH_SCOPED(pith_view) *offsets = NULL, *columns = NULL, *values = NULL;
    PITH_TRY(pith_view_create(pith_host(), "offsets", PITH_I64, PITH_SHAPE(rows + 1), &offsets));
    PITH_TRY(pith_view_create(pith_host(), "columns", PITH_I32, PITH_SHAPE(line * line), &columns));
    PITH_TRY(pith_view_create(pith_host(), "values", PITH_F64, PITH_SHAPE(line * line), &values));
    int64_t *offset = host_data(offsets), count = 0;
    int32_t *column = host_data(columns);
    double *value = host_data(values);
    for (pith_index row = 0; row < rows; offset[++row] = count)
        for (int k = 0; k < 9 * s.block; k++) {
            const int dx = k / s.block % 3 - 1, dy = k / s.block / 3 - 1;
            const pith_index x = row / s.block % s.side + dx, y = row / s.block / s.side + dy;
            if (x < 0 || x >= s.side || y < 0 || y >= s.side)
                continue;
            column[count] = (int32_t)((y * s.side + x) * s.block + k % s.block);
            value[count++] = coupling(s.block, (int)(row % s.block), k % s.block, dx, dy);
        }
    return pith_matrix_wrap(pith_device_queue(pith_host()), rows, rows, offsets, columns, values, matrix);
}

pith_status make_system(const problem *p, host_matrix *m)
{
    const system_shape s = shape_of_system(p);
    PITH_SCOPED(pith_matrix) *made = NULL;
    PITH_TRY(is_variant(p, "aniso") || is_variant(p, "elast")
                 ? assemble(s, &made)
                 : pith_matrix_generate(pith_device_queue(pith_host()),
                                        s.dimensions == 2 ? PITH_POISSON_2D : PITH_POISSON_3D, s.side, NULL,
                                        &made));
    PITH_TRY(bring_to_host(made, m));
    if (is_variant(p, "jump3d"))
        make_jumps(s.side, m);
    return PITH_OK;
}

pith_status make_rigid_motions(pith_device *device, pith_index side, pith_view **motions)
{
    PITH_SCOPED(pith_view) *on_host = NULL;
    PITH_TRY(pith_view_create(device, "rigid motions", PITH_F64, PITH_SHAPE(2 * side * side, 3), motions));
    PITH_TRY(pith_view_mirror(*motions, pith_host(), &on_host));
    double(*node)[2][3] = host_data(on_host);
    for (pith_index y = 0; y < side; y++)
        for (pith_index x = 0; x < side; x++, node++)
            memcpy(*node, (double[2][3]){{1, 0, (double)-y}, {0, 1, (double)x}}, sizeof *node);
    return pith_deep_copy(*motions, on_host);
}
