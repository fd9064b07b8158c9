#include "harness/elements.h"
#include "workloads/catalog.h"

#include <float.h>

typedef struct grid {
    pith_type type;
    pith_index side, window, sub_cells;
    const void *img, *gcf;
} grid;

/* With the sum of its terms' moduli. */
typedef struct visibility {
    double re, im, size;
} visibility;

static visibility term(const grid *g, pith_index cell, pith_index weight)
{
    const double a = number_at(g->type, g->img, 2 * cell), b = number_at(g->type, g->img, 2 * cell + 1);
    const double c = number_at(g->type, g->gcf, 2 * weight), d = number_at(g->type, g->gcf, 2 * weight + 1);
    const double re = a * c - b * d, im = a * d + b * c;
    const double square = re * re + im * im;
    return (visibility){re, im, square >= DBL_MIN ? sqrt(square) : hypot(re, im)};
}

static visibility plus(visibility a, visibility b)
{
    return (visibility){a.re + b.re, a.im + b.im, a.size + b.size};
}

static visibility interpolate(const grid *g, double x, double y)
{
    const pith_index sub_x = (pith_index)floor((double)g->sub_cells * (x - floor(x)));
    const pith_index sub_y = (pith_index)floor((double)g->sub_cells * (y - floor(y)));
    const pith_index table = (sub_y * g->sub_cells + sub_x) * g->window * g->window;
    visibility sum = {0};
    for (pith_index v = 0; v < g->window; v++) {
        visibility row_sum = {0};
        for (pith_index u = 0; u < g->window; u++) {
            pith_index row = (pith_index)y - g->window / 2 + v;
            pith_index column = (pith_index)x - g->window / 2 + u;
            if (row >= 0 && row < g->side && column >= 0 && column < g->side)
                row_sum = plus(row_sum, term(g, row * g->side + column, table + v * g->window + u));
        }
        sum = plus(sum, row_sum);
    }
    return sum;
}

void degrid_check(const problem *p, findings *found)
{
    const bool single = is_variant(p, "f32");
    const grid g = {
        .type = single ? PITH_F32 : PITH_F64,
        .side = whole(p, "img_size"),
        .window = whole(p, "gcf_dim"),
        .sub_cells = whole(p, "gcf_grid"),
        .img = input(p, "img"),
        .gcf = input(p, "gcf"),
    };
    const pith_index n = whole(p, "n_points");
    const double relative = 4 * (double)(g.window + 4) * (single ? 0x1p-24 : 0x1p-53);
    const double underflow = 2 * (double)(g.window * g.window) * (single ? FLT_TRUE_MIN : DBL_TRUE_MIN);
    const void *points = input(p, "points");
    const array *vis = output(p, "vis");
#pragma omp parallel for
    for (pith_index i = 0; i < n; i++) {
        visibility sum =
            interpolate(&g, number_at(g.type, points, 2 * i), number_at(g.type, points, 2 * i + 1));
        expect_near(found, vis, 2 * i, sum.re, relative * sum.size + underflow);
        expect_near(found, vis, 2 * i + 1, sum.im, relative * sum.size + underflow);
    }
}
