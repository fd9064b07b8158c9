/* Works on the whole lattice, so the neighbours follow from the geometry and not from the packing. */
#include "workloads/catalog.h"

#include <stdlib.h>

typedef struct lattice {
    pith_index rows, cols;
    int8_t *spins;
    const float *uniform; /* NULL for philox */
    uint32_t seed;
    float chance[5]; /* of a flip, by the number of neighbours that agree */
} lattice;

static void philox(uint32_t words[4], uint32_t seed)
{
    for (uint32_t round = 0; round < 10; round++) {
        const uint64_t a = UINT64_C(0xD2511F53) * words[0];
        const uint64_t c = UINT64_C(0xCD9E8D57) * words[2];
        words[0] = (uint32_t)(c >> 32) ^ words[1] ^ (seed + round * 0x9E3779B9);
        words[1] = (uint32_t)c;
        words[2] = (uint32_t)(a >> 32) ^ words[3] ^ (round * 0xBB67AE85);
        words[3] = (uint32_t)a;
    }
}

static void sweep_row(const lattice *l, pith_index i, pith_index sweep, int colour)
{
    int8_t *row = l->spins + i * l->cols;
    const int8_t *above = l->spins + (i + l->rows - 1) % l->rows * l->cols;
    const int8_t *below = l->spins + (i + 1) % l->rows * l->cols;
    uint32_t words[4] = {0};
    for (pith_index c = (i + colour) % 2; c < l->cols; c += 2) {
        const pith_index q = i * l->cols / 2 + c / 2;
        if (!l->uniform && (c < 2 || q % 4 == 0)) {
            words[0] = (uint32_t)(q / 4);
            words[1] = (uint32_t)sweep;
            words[2] = (uint32_t)colour;
            words[3] = 0;
            philox(words, l->seed);
        }
        const float u = l->uniform ? l->uniform[q] : (float)(words[q % 4] >> 8) / 0x1p24F;
        const int e = row[c] * (above[c] + below[c] + row[c > 0 ? c - 1 : l->cols - 1] +
                                row[c + 1 < l->cols ? c + 1 : 0]);
        row[c] = (int8_t)(row[c] * (1 - 2 * (u < l->chance[(e + 4) / 2])));
    }
}

void ising_check(const problem *p, findings *found)
{
    lattice l = {whole(p, "rows"), whole(p, "cols"),
                 .uniform = is_variant(p, "frozen") ? input(p, "uniform") : NULL,
                 .seed = (uint32_t)whole(p, "rng_seed")};
    for (int e = -4; e <= 4; e += 2)
        l.chance[(e + 4) / 2] = e <= 0 ? INFINITY : (float)exp(-2 * e / (real(p, "alpha") * 2.26918531421));
    l.spins = reference_memory(found, l.rows * l.cols, sizeof *l.spins);
    if (!l.spins)
        return;

    const int8_t *before[] = {input(p, "black"), input(p, "white")};
#pragma omp parallel for
    for (pith_index i = 0; i < l.rows; i++)
        for (pith_index c = 0; c < l.cols; c++)
            l.spins[i * l.cols + c] = before[(i + c) % 2][(i * l.cols + c) / 2];

    for (pith_index step = 0; step < 2 * whole(p, "sweeps"); step++) {
#pragma omp parallel for
        for (pith_index i = 0; i < l.rows; i++)
            sweep_row(&l, i, step / 2, (int)(step % 2));
    }

    const array *after[] = {output(p, "black"), output(p, "white")};
#pragma omp parallel for
    for (pith_index i = 0; i < l.rows; i++)
        for (pith_index c = 0; c < l.cols; c++)
            expect_equal(found, after[(i + c) % 2], (i * l.cols + c) / 2, l.spins[i * l.cols + c]);
    free(l.spins);
}
