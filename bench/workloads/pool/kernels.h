/* Both layouts are planes of rows, whose pixels have `depth` elements: one, or every channel. An iteration
 * walks down a plane at element e of its rows, so it reads each row of windows once for all the rows under
 * it. */
#include <pith/kernel.h>

PITH_ALLOW_CONTRACTION;

enum { MAX_REACH = 64 };

typedef struct axis {
    int pixels, windows, kernel, stride, pad;
    int reach; /* the most windows over one pixel */
} axis;

/* It has no windows if the padded image is smaller than one. */
static inline axis axis_of(int pixels, int kernel, int stride, int pad)
{
    const int slack = pixels + 2 * pad - kernel;
    const int windows = slack < 0 ? 0 : slack / stride + 1;
    return (axis){pixels, windows, kernel, stride, pad, (kernel + stride - 1) / stride};
}

static inline int window_start(axis a, int window)
{
    return window * a.stride - a.pad;
}

/* One axis's factor of a window's weight in an average. */
static inline float share(axis a, int window, bool exclusive)
{
    const int start = window_start(a, window);
    const int covered = exclusive ? pith_min(start + a.kernel, a.pixels) - pith_max(start, 0) : a.kernel;
    return pith_fast_divf(1, (float)covered);
}

/* The places in a row of dy of the windows over element e, and their weights. An element under fewer than
 * `reach` makes up the number with weights of 0. */
static inline void find_windows(axis a, int depth, int e, bool maximum, bool exclusive, int *place,
                                float *weight)
{
    const int first = pith_max(e / depth + a.pad - a.kernel + a.stride, 0) / a.stride;
    const int last = pith_min((e / depth + a.pad) / a.stride, a.windows - 1);
    for (int t = 0; t < a.reach; t++) {
        const int window = pith_min(first + t, last);
        place[t] = window * depth + e % depth;
        weight[t] = first + t > last ? 0 : maximum ? 1 : share(a, window, exclusive);
    }
}

#define LAYER_PARAMETERS                                                                          \
    (FIXED, int, height), (FIXED, int, kernel_h), (FIXED, int, stride_h), (FIXED, int, pad_h),    \
        (FIXED, int, width), (FIXED, int, kernel_w), (FIXED, int, stride_w), (FIXED, int, pad_w), \
        (FIXED, int, depth)

PITH_FOR_2D(pool_average, plane, e, LAYER_PARAMETERS, (FIXED, int, exclusive), (IN, float, dy),
            (OUT, float, dx))
{
    const axis down = axis_of(height, kernel_h, stride_h, pad_h);
    const axis across = axis_of(width, kernel_w, stride_w, pad_w);
    int place[MAX_REACH];
    float weight[MAX_REACH];
    find_windows(across, depth, (int)e, false, exclusive, place, weight);

    float given[MAX_REACH]; /* by row p - age of the windows to each pixel under it */
    for (int age = 0; age < down.reach; age++)
        given[age] = 0;
    for (int p = 0; window_start(down, p) < height; p++) {
        for (int age = down.reach - 1; age > 0; age--)
            given[age] = given[age - 1];
        given[0] = 0;
        if (p < down.windows) {
            const pith_index pooled = (plane * down.windows + p) * across.windows * depth;
            for (int t = 0; t < across.reach; t++)
                given[0] += weight[t] * dy[pooled + place[t]];
            given[0] *= share(down, p, exclusive);
        }
        for (int r = 0; r < stride_h; r++) {
            float sum = 0;
            for (int age = 0; age * stride_h + r < kernel_h; age++)
                sum += given[age];
            const int h = window_start(down, p) + r;
            if (h >= 0 && h < height)
                dx[(plane * height + h) * width * depth + e] = sum;
        }
    }
}

PITH_FOR_2D(pool_maximum, plane, e, LAYER_PARAMETERS, (IN, float, x), (IN, float, y), (IN, float, dy),
            (OUT, float, dx))
{
    const axis down = axis_of(height, kernel_h, stride_h, pad_h);
    const axis across = axis_of(width, kernel_w, stride_w, pad_w);
    int place[MAX_REACH];
    float weight[MAX_REACH];
    find_windows(across, depth, (int)e, true, false, place, weight);

    float sum[MAX_REACH]; /* so far, of row top + r; those in the padding are never stored */
    for (int r = 0; r < kernel_h; r++)
        sum[r] = 0;
    for (int p = 0; window_start(down, p) < height; p++) {
        const int top = window_start(down, p);
        if (p < down.windows) {
            const pith_index pooled = (plane * down.windows + p) * across.windows * depth;
            for (int t = 0; t < across.reach; t++) {
                const float highest = y[pooled + place[t]];
                const float gradient = weight[t] * dy[pooled + place[t]];
                for (int r = 0; r < kernel_h; r++) {
                    const int h = pith_min(pith_max(top + r, 0), height - 1);
                    sum[r] += x[(plane * height + h) * width * depth + e] == highest ? gradient : 0;
                }
            }
        }
        for (int r = 0; r < stride_h; r++)
            if (top + r >= 0 && top + r < height)
                dx[(plane * height + top + r) * width * depth + e] = r < kernel_h ? sum[r] : 0;
        for (int r = 0; r < kernel_h; r++)
            sum[r] = r + stride_h < kernel_h ? sum[r + stride_h] : 0;
    }
}
