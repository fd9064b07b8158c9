/* Both layouts are planes of rows, whose pixels have `depth` elements: one, or every channel. */
#include "../inverse_root.h"

#include <pith/kernel.h>

enum { MAX_REACH = 64 };

typedef struct axis {
    int pixels, windows, kernel, stride, pad;
} axis;

typedef struct pooling {
    axis down, across;
    int depth;
    int exclusive;
} pooling;

/* It has no windows if the padded image is smaller than one. */
static inline axis axis_of(int pixels, int kernel, int stride, int pad)
{
    const int slack = pixels + 2 * pad - kernel;
    return (axis){pixels, slack < 0 ? 0 : slack / stride + 1, kernel, stride, pad};
}

static inline int window_start(axis a, int window)
{
    return window * a.stride - a.pad;
}

static inline int first_window(axis a, int pixel)
{
    return pith_max(pixel + a.pad - a.kernel + a.stride, 0) / a.stride;
}

static inline int last_window(axis a, int pixel)
{
    return pith_min((pixel + a.pad) / a.stride, a.windows - 1);
}

/* One axis's factor of a window's weight in an average. */
static inline float share(axis a, int window, bool exclusive)
{
    const int start = window_start(a, window);
    const int covered = exclusive ? pith_min(start + a.kernel, a.pixels) - pith_max(start, 0) : a.kernel;
    return inverse_root(
        (float)(covered * covered)); /* a GPU's division has a branch, which holds loads back */
}

static inline pith_index row_of_windows(pooling g, pith_index plane, int p)
{
    return (plane * g.down.windows + p) * g.across.windows * g.depth;
}

/* Element e of row h of a plane collects from the windows over it. */
PITH_FOR_3D(pool_average_pixels, plane, h, e, (VALUE, pooling, g), (IN, float, dy), (OUT, float, dx))
{
    const int column = (int)e / g.depth;
    float sum = 0;
    for (int p = first_window(g.down, (int)h); p <= last_window(g.down, (int)h); p++) {
        const pith_index row = row_of_windows(g, plane, p) + e % g.depth;
        float total = 0;
        for (int q = last_window(g.across, column); q >= first_window(g.across, column); q--)
            total += share(g.across, q, g.exclusive) * dy[row + (pith_index)q * g.depth];
        sum += share(g.down, p, g.exclusive) * total;
    }
    dx[(plane * g.down.pixels + h) * g.across.pixels * g.depth + e] = sum;
}

PITH_FOR_3D(pool_maximum_pixels, plane, h, e, (VALUE, pooling, g), (IN, float, x), (IN, float, y),
            (IN, float, dy), (OUT, float, dx))
{
    const pith_index own = (plane * g.down.pixels + h) * g.across.pixels * g.depth + e;
    const int column = (int)e / g.depth;
    float sum = 0;
    for (int p = first_window(g.down, (int)h); p <= last_window(g.down, (int)h); p++) {
        for (int q = first_window(g.across, column); q <= last_window(g.across, column); q++) {
            const pith_index window = row_of_windows(g, plane, p) + (pith_index)q * g.depth + e % g.depth;
            sum += x[own] == y[window] ? dy[window] : 0;
        }
    }
    dx[own] = sum;
}

#include "pool_strips.h"
