#include "fixed_order.h"

#include "support.h"

static double add(double a, double b, bool single)
{
    return single ? (float)a + (float)b : a + b;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
double join_neighbours(const double *values, pith_index count, bool single)
{
    if (count < 2)
        return count ? values[0] : 0;
    pith_index left = 1;
    while (2 * left < count)
        left *= 2;
    return add(join_neighbours(values, left, single), join_neighbours(values + left, count - left, single),
               single);
}

double sum_in_lanes(const double *terms, pith_index count, bool single)
{
    double lanes[256] = {0};
    for (pith_index k = 0; k < count; ++k)
        lanes[k % 256] = add(lanes[k % 256], terms[k], single);
    for (int half = 128; half > 0; half /= 2)
        for (int l = 0; l < half; ++l)
            lanes[l] = add(lanes[l], lanes[l + half], single);
    return lanes[0];
}

double ordered_sum(const double *terms, pith_index count, bool single)
{
    const pith_index chunk = count <= 1 << 20   ? 1024
                             : count <= 1 << 21 ? 2048
                             : count <= 1 << 22 ? 4096
                                                : 8192;
    const pith_index chunks = (count + chunk - 1) / chunk;
    double *totals = test_zeros(chunks, sizeof *totals);
    for (pith_index c = 0; c < chunks; ++c)
        totals[c] = sum_in_lanes(terms + c * chunk, c + 1 < chunks ? chunk : count - c * chunk, single);
    return join_neighbours(totals, chunks, single);
}

double *ordered_scan(const double *terms, pith_index count, bool single)
{
    double *before = test_zeros(count + 1, sizeof *before);
    for (pith_index k = 1; k <= count; ++k) {
        const pith_index block = k & -k;
        before[k] = add(before[k - block], join_neighbours(terms + k - block, block, single), single);
    }
    return before;
}

double *list_by_tiles(const double *values, const pith_index extent[3], const pith_index tile[3],
                      pith_index *count)
{
    pith_index tiles[3];
    for (int d = 0; d < 3; ++d)
        tiles[d] = (extent[d] + tile[d] - 1) / tile[d];
    const pith_index volume = tile[0] * tile[1] * tile[2];
    *count = tiles[0] * tiles[1] * tiles[2] * volume;
    double *listed = test_zeros(*count, sizeof *listed);
    for (pith_index i = 0; i < extent[0]; ++i) {
        for (pith_index j = 0; j < extent[1]; ++j) {
            for (pith_index k = 0; k < extent[2]; ++k) {
                const pith_index which = (i / tile[0] * tiles[1] + j / tile[1]) * tiles[2] + k / tile[2];
                const pith_index within = (i % tile[0] * tile[1] + j % tile[1]) * tile[2] + k % tile[2];
                listed[which * volume + within] = *values++;
            }
        }
    }
    return listed;
}
