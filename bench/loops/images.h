/* Images of m rows and n columns. */
#include <pith/kernel.h>
#include <stdlib.h>

static inline int clamp_to(int value, int low, int high)
{
    return value < low ? low : value > high ? high : value;
}

/* Pixels beyond the edge repeat the nearest. */
PITH_FOR_2D(convolve_clamped, y, x, (VALUE, int, m), (VALUE, int, n), (FIXED, int, radius),
            (IN, float, weight), (IN, float, image), (OUT, float, filtered))
{
    float sum = 0;
    for (int dy = -radius; dy <= radius; dy++) {
        for (int dx = -radius; dx <= radius; dx++) {
            int row = clamp_to((int)y + dy, 0, m - 1);
            int column = clamp_to((int)x + dx, 0, n - 1);
            sum += weight[(dy + radius) * (2 * radius + 1) + dx + radius] * image[row * n + column];
        }
    }
    filtered[y * n + x] = sum;
}

PITH_FOR_2D(sobel_edges, y, x, (VALUE, int, m), (VALUE, int, n), (IN, uint8_t, image), (OUT, uint8_t, edges))
{
    if (y == 0 || y == m - 1 || x == 0 || x == n - 1) {
        edges[y * n + x] = 0;
        return;
    }
    const uint8_t *p = &image[y * n + x];
    int gx = p[1 - n] + 2 * p[1] + p[1 + n] - p[-1 - n] - 2 * p[-1] - p[-1 + n];
    int gy = p[n - 1] + 2 * p[n] + p[n + 1] - p[-n - 1] - 2 * p[-n] - p[-n + 1];
    edges[y * n + x] = (uint8_t)pith_min(abs(gx) + abs(gy), 255);
}

PITH_FOR_2D(transpose_image, y, x, (VALUE, pith_index, m), (VALUE, pith_index, n), (IN, float, image),
            (OUT, float, transposed))
{
    transposed[x * m + y] = image[y * n + x];
}

/* The Mandelbrot set, from -2 - 1.2i to 0.6 + 1.2i. */
PITH_FOR_2D(escape_time, y, x, (VALUE, int, m), (VALUE, int, n), (VALUE, int, limit), (OUT, int32_t, steps))
{
    double cr = -2 + 2.6 * (double)x / n, ci = -1.2 + 2.4 * (double)y / m;
    double zr = 0, zi = 0;
    int k = 0;
    while (k < limit && zr * zr + zi * zi <= 4) {
        double next = zr * zr - zi * zi + cr;
        zi = 2 * zr * zi + ci;
        zr = next;
        k++;
    }
    steps[y * n + x] = k;
}

/* Deriche's recursive smoothing of one line, whose pixels are `step` apart: the sum of a causal and an
 * anticausal filter. `decay` is exp(-alpha). */
static inline void deriche_line(const float *in, float *out, int length, pith_index step, float alpha,
                                float decay)
{
    float b1 = 2 * decay, b2 = -decay * decay;
    float k = (1 - decay) * (1 - decay) / (1 + alpha * b1 + b2);
    float x1 = 0, x2 = 0, y1 = 0, y2 = 0;
    for (int i = 0; i < length; i++) {
        float y = k * in[i * step] + k * decay * (alpha - 1) * x1 + b1 * y1 + b2 * y2;
        out[i * step] = y;
        x1 = in[i * step];
        y2 = y1;
        y1 = y;
    }
    x1 = y1 = y2 = 0;
    for (int i = length - 1; i >= 0; i--) {
        float y = k * decay * (alpha + 1) * x1 + k * b2 * x2 + b1 * y1 + b2 * y2;
        out[i * step] += y;
        x2 = x1;
        x1 = in[i * step];
        y2 = y1;
        y1 = y;
    }
}

PITH_FOR(deriche_rows, y, (VALUE, int, n), (VALUE, float, alpha), (VALUE, float, decay), (IN, float, image),
         (OUT, float, filtered))
{
    deriche_line(&image[y * n], &filtered[y * n], n, 1, alpha, decay);
}

PITH_FOR(deriche_columns, x, (VALUE, int, m), (VALUE, int, n), (VALUE, float, alpha), (VALUE, float, decay),
         (IN, float, image), (OUT, float, filtered))
{
    deriche_line(&image[x], &filtered[x], m, n, alpha, decay);
}
