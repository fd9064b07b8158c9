#include "workloads/catalog.h"

typedef struct side {
    double length, centre, shift, scale;
} side;

static double margin(double c, double k)
{
    double low = 0;
    double high = c - 1;
    while (!(low + k * pow(low - c, 3) > -1)) {
        const double middle = (low + high) / 2;
        if (middle + k * pow(middle - c, 3) < 0)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static side side_of(double n, double k)
{
    const double centre = floor(n / 2);
    const double shift = margin(centre, k);
    return (side){n, centre, shift, (n - shift - margin(n - centre, k)) / n};
}

static double least(double a, double b)
{
    return a < b ? a : b;
}

static double into_image(double position, side s)
{
    return position < 0 ? 0 : least(position, s.length - 1);
}

static double sample(const uint8_t *colour, pith_index width, double x, double y)
{
    const pith_index left = (pith_index)x;
    const pith_index top = (pith_index)y;
    const double fx = x - (double)left;
    const double fy = y - (double)top;
    const pith_index right = left + (fx > 0);
    const uint8_t *upper = colour + 3 * width * top;
    const uint8_t *lower = colour + 3 * width * (top + (fy > 0));
    return (1 - fy) * ((1 - fx) * upper[3 * left] + fx * upper[3 * right]) +
           fy * ((1 - fx) * lower[3 * left] + fx * lower[3 * right]);
}

void distort_check(const problem *p, findings *found)
{
    const pith_index width = whole(p, "width");
    const pith_index height = whole(p, "height");
    const double k = real(p, "k");
    const side across = side_of((double)width, k);
    const side down = side_of((double)height, k);
    const double rounding = 0x1p-22 * fmax(across.length, down.length);
    const uint8_t *src = input(p, "src");
    const uint8_t *given = output_elements(p, "dst");
    const array *dst = output(p, "dst");
#pragma omp parallel for
    for (pith_index i = 0; i < height; i++) {
        for (pith_index j = 0; j < width; j++) {
            const double u = across.shift + across.scale * (double)j - across.centre;
            const double v = down.shift + down.scale * (double)i - down.centre;
            const double bend = k * (u * u + v * v);
            const double x = across.centre + u * (1 + bend);
            const double y = down.centre + v * (1 + bend);

            /* Within `doubt` of the border, single precision may land on either side. */
            const double doubt = rounding * (1 + 3 * bend);
            const double depth = least(least(x, across.length - 1 - x), least(y, down.length - 1 - y));
            const pith_index at = 3 * (i * width + j);
            if (depth <= doubt && !given[at] && !given[at + 1] && !given[at + 2])
                continue;
            for (int c = 0; c < 3; c++) {
                if (depth < -doubt) {
                    expect_equal(found, dst, at + c, 0);
                } else {
                    const double blend = sample(src + c, width, into_image(x, across), into_image(y, down));
                    expect_near(found, dst, at + c, blend - 0.5, 0.5 + 510 * doubt + 0.001);
                }
            }
        }
    }
}
