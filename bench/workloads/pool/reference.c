/* Each window hands its gradient out to its pixels, where the kernels have each pixel collect. */
#include "workloads/catalog.h"

#include <stdlib.h>

typedef struct sweep {
    pith_index size, kernel, stride, pad;
} sweep;

typedef struct span {
    pith_index begin, end;
} span;

typedef struct layer {
    sweep rows, columns;
    pith_index step; /* from a pixel to the next */
    bool exclusive;
    const float *dy, *x, *y; /* the last two are NULL for an average */
} layer;

typedef struct total {
    double sum, magnitude;
} total;

static pith_index positions(sweep s)
{
    return (s.size + 2 * s.pad - s.kernel) / s.stride + 1;
}

static span window(sweep s, pith_index position)
{
    const pith_index begin = position * s.stride - s.pad;
    return (span){begin < 0 ? 0 : begin, begin + s.kernel > s.size ? s.size : begin + s.kernel};
}

/* `pixel` and `pooled` are where one channel of one image starts in the large and in the small arrays. */
static void scatter(const layer *l, pith_index pixel, pith_index pooled, total *totals)
{
    for (pith_index p = 0; p < positions(l->rows); p++) {
        for (pith_index q = 0; q < positions(l->columns); q++, pooled += l->step) {
            const span rows = window(l->rows, p);
            const span columns = window(l->columns, q);
            const pith_index area = l->exclusive ? (rows.end - rows.begin) * (columns.end - columns.begin)
                                                 : l->rows.kernel * l->columns.kernel;
            const double part = l->dy[pooled] / (l->x ? 1 : (double)area);
            for (pith_index h = rows.begin; h < rows.end; h++) {
                for (pith_index i = h * l->columns.size + columns.begin;
                     i < h * l->columns.size + columns.end; i++) {
                    if (!l->x || l->x[pixel + i * l->step] == l->y[pooled]) {
                        totals[i].sum += part;
                        totals[i].magnitude += fabs(part);
                    }
                }
            }
        }
    }
}

void pool_check(const problem *p, findings *found)
{
    const bool maximum = is_variant(p, "max_nchw") || is_variant(p, "max_nhwc");
    const pith_index channels = whole(p, "channels");
    const layer l = {
        .rows = {whole(p, "height"), whole(p, "kernel_h"), whole(p, "stride_h"), whole(p, "pad_h")},
        .columns = {whole(p, "width"), whole(p, "kernel_w"), whole(p, "stride_w"), whole(p, "pad_w")},
        .step = is_variant(p, "avg_nhwc") || is_variant(p, "max_nhwc") ? channels : 1,
        .exclusive = whole(p, "exclusive"),
        .dy = input(p, "dy"),
        .x = maximum ? input(p, "x") : NULL,
        .y = maximum ? input(p, "y") : NULL,
    };
    const pith_index planes = whole(p, "batch") * channels;
    const pith_index pixels = l.rows.size * l.columns.size;
    const pith_index windows = positions(l.rows) * positions(l.columns);
    const pith_index terms =
        divide_up(l.rows.kernel, l.rows.stride) * divide_up(l.columns.kernel, l.columns.stride);
    const array *dx = output(p, "dx");
#pragma omp parallel for
    for (pith_index plane = 0; plane < planes; plane++) {
        total *totals = reference_memory(found, pixels, sizeof *totals);
        if (!totals)
            continue;
        const pith_index channel = plane % l.step;
        const pith_index first = (plane - channel) * pixels + channel;
        scatter(&l, first, (plane - channel) * windows + channel, totals);
        for (pith_index i = 0; i < pixels; i++) {
            const double size = totals[i].magnitude;
            expect_near(found, dx, first + i * l.step, totals[i].sum,
                        size > 0 ? (double)(terms + 8) * 0x1p-23 * size + 1e-37 : 0);
        }
        free(totals);
    }
}
