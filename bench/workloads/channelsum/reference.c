#include "workloads/catalog.h"

/* Channels that a thread sums together, so that it reads whole cache lines in either layout. */
enum { GROUP = 16 };

void channelsum_check(const problem *p, findings *found)
{
    const pith_index channels = whole(p, "channels");
    const pith_index area = whole(p, "height") * whole(p, "width");
    const bool planar = is_variant(p, "nchw");
    const pith_index run = planar ? area : 1; /* x has the shape (runs, channels, run) */
    const pith_index runs = whole(p, "batch") * area / run;
    const int32_t *x = input(p, "x");
    const array *sum = output(p, "sum");
    const array *sumsq = output(p, "sumsq");
#pragma omp parallel for
    for (pith_index first = 0; first < channels; first += GROUP) {
        const pith_index members = channels - first < GROUP ? channels - first : GROUP;
        int64_t sums[GROUP] = {0};
        int64_t squares[GROUP] = {0};
        for (pith_index r = 0; r < runs; r++) {
            for (pith_index c = 0; c < members; c++) {
                for (pith_index j = 0; j < run; j++) {
                    const int64_t value = x[(r * channels + first + c) * run + j];
                    sums[c] += value;
                    squares[c] += value * value;
                }
            }
        }
        for (pith_index c = 0; c < members; c++) {
            expect_equal(found, sum, first + c, sums[c]);
            expect_equal(found, sumsq, first + c, squares[c]);
        }
    }
}
