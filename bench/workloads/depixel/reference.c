/* A colour byte can round either way, and one byte changes the graph around it. So the bytes are checked
 * against the image, and the graph against those bytes. */
#include "workloads/catalog.h"

#include <stdlib.h>

typedef struct graph {
    int height, width;
    const uint32_t *words; /* the output `links`, of which only the colours are trusted */
} graph;

typedef struct point {
    int row, column;
} point;

static const point steps[8] = {{-1, -1}, {-1, 0}, {-1, 1}, {0, 1}, {1, 1}, {1, 0}, {1, -1}, {0, -1}};

static point moved(point p, point by)
{
    return (point){p.row + by.row, p.column + by.column};
}

static bool same(point a, point b)
{
    return a.row == b.row && a.column == b.column;
}

static int byte_of(const graph *g, point p, int byte)
{
    return (int)(g->words[(pith_index)p.row * g->width + p.column] >> 8 * byte) & 255;
}

/* `a` is inside the image. */
static bool alike(const graph *g, point a, point b)
{
    if (b.row < 0 || b.row >= g->height || b.column < 0 || b.column >= g->width)
        return false;
    const int y = abs(byte_of(g, a, 1) - byte_of(g, b, 1));
    const int u = abs(byte_of(g, a, 2) - byte_of(g, b, 2));
    const int v = abs(byte_of(g, a, 3) - byte_of(g, b, 3));
    return y <= 48 && u <= 7 && v <= 6;
}

static int valence(const graph *g, point p)
{
    int count = 0;
    for (int k = 0; k < 8; k++)
        count += alike(g, p, moved(p, steps[k]));
    return count;
}

static int sparseness(const graph *g, point p, point nw)
{
    int count = 0;
    for (int down = -3; down <= 4; down++)
        for (int right = -3; right <= 4; right++)
            if (down != 0 || (right != 0 && right != 1))
                count += alike(g, p, moved(nw, (point){down, right}));
    return count;
}

static pith_index curve(const graph *g, point a, point b)
{
    pith_index length = 1;
    for (int end = 0; end < 2; end++) {
        point behind = end ? a : b;
        point here = end ? b : a;
        for (; valence(g, here) == 2; length++) {
            int k = 0;
            while (!alike(g, here, moved(here, steps[k])) || same(moved(here, steps[k]), behind))
                k++;
            behind = here;
            here = moved(here, steps[k]);
            if (same(here, a) && same(behind, b))
                return (pith_index)g->width * g->height;
        }
    }
    return length;
}

static int cell(const graph *g, point nw)
{
    if (nw.row == g->height - 1 || nw.column == g->width - 1)
        return 0;
    const point ne = {nw.row, nw.column + 1};
    const point sw = {nw.row + 1, nw.column};
    const point se = {nw.row + 1, nw.column + 1};
    const bool top = alike(g, nw, ne);
    const bool right = alike(g, ne, se);
    const bool left = alike(g, nw, sw);
    bool falling = alike(g, nw, se);
    bool rising = alike(g, ne, sw);
    if (falling && rising && (top || (left && right))) {
        falling = rising = false;
    } else if (falling && rising) {
        const int islands = 5 * ((valence(g, nw) == 1) - (valence(g, ne) == 1));
        const pith_index vote =
            islands + sparseness(g, ne, nw) - sparseness(g, nw, nw) + curve(g, nw, se) - curve(g, ne, sw);
        falling = vote >= 0;
        rising = vote <= 0;
    }
    return top + 2 * right + 4 * alike(g, sw, se) + 8 * left + 16 * falling + 32 * rising;
}

static int clamped(int value, int low, int high)
{
    return value < low ? low : value > high ? high : value;
}

/* The given colour, with each byte brought into the range that rounding allows. */
static int64_t allowed_colour(const graph *g, point p, const float *pixel)
{
    const double y = 0.299 * pixel[0] + 0.587 * pixel[1] + 0.114 * pixel[2];
    const double exact[3] = {y, 0.713 * (pixel[0] - y) + 0.5, 0.564 * (pixel[2] - y) + 0.5};
    int64_t word = 0;
    for (int k = 0; k < 3; k++) {
        const int low = clamped((int)(255 * exact[k] - 0.001), 0, 255);
        const int high = clamped((int)(255 * exact[k] + 0.001), 0, 255);
        word += (int64_t)clamped(byte_of(g, p, k + 1), low, high) << 8 * (k + 1);
    }
    return word;
}

void depixel_check(const problem *p, findings *found)
{
    const graph g = {(int)whole(p, "height"), (int)whole(p, "width"), output_elements(p, "links")};
    const float *image = input(p, "image");
    const array *links = output(p, "links");
    const array *cells = output(p, "cells");
#pragma omp parallel for
    for (int row = 0; row < g.height; row++) {
        for (point here = {row, 0}; here.column < g.width; here.column++) {
            const pith_index i = (pith_index)row * g.width + here.column;
            const int64_t colour = allowed_colour(&g, here, image + 3 * i);
            int linked = 0;
            for (int k = 0; k < 8; k++)
                linked += alike(&g, here, moved(here, steps[k])) << k;
            expect_equal(found, links, i, colour + linked);
            expect_equal(found, cells, i, colour + cell(&g, here));
        }
    }
}
