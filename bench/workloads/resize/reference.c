#include "harness/elements.h"
#include "workloads/catalog.h"

typedef struct source {
    pith_type type;
    const void *pixels;
    pith_index height, width;
} source;

static double pixel(const source *s, pith_index plane, pith_index y, pith_index x)
{
    y = y < s->height ? y : s->height - 1;
    x = x < s->width ? x : s->width - 1;
    return number_at(s->type, s->pixels, (plane * s->height + y) * s->width + x);
}

/* Where the centre of result pixel j lies in the source. A whole number comes out exactly. */
static double centre(pith_index j, pith_index from, pith_index to)
{
    return ((double)j + 0.5) * (double)from / (double)to;
}

static double interpolate(const source *s, pith_index plane, double y, double x)
{
    y = y > 0.5 ? y - 0.5 : 0;
    x = x > 0.5 ? x - 0.5 : 0;
    const pith_index y0 = (pith_index)y;
    const pith_index x0 = (pith_index)x;
    const double fy = y - (double)y0;
    const double fx = x - (double)x0;
    return (1 - fy) * ((1 - fx) * pixel(s, plane, y0, x0) + fx * pixel(s, plane, y0, x0 + 1)) +
           fy * ((1 - fx) * pixel(s, plane, y0 + 1, x0) + fx * pixel(s, plane, y0 + 1, x0 + 1));
}

static double brightest(const source *s, pith_index planes)
{
    int64_t most = 0;
#pragma omp parallel for reduction(max : most)
    for (pith_index i = 0; i < planes * s->height * s->width; i++) {
        const int64_t value = integer_at(s->type, s->pixels, i);
        most = value > most ? value : most;
    }
    return (double)most;
}

static pith_type pixel_type(const problem *p)
{
    if (is_variant(p, "nearest_u8") || is_variant(p, "bilinear_u8"))
        return PITH_U8;
    return is_variant(p, "nearest_u16") || is_variant(p, "bilinear_u16") ? PITH_U16 : PITH_U32;
}

void resize_check(const problem *p, findings *found)
{
    const source s = {pixel_type(p), input(p, "src"), whole(p, "in_height"), whole(p, "in_width")};
    const pith_index planes = whole(p, "channels");
    const pith_index height = whole(p, "out_height");
    const pith_index width = whole(p, "out_width");
    const array *dst = output(p, "dst");
    const bool nearest =
        is_variant(p, "nearest_u8") || is_variant(p, "nearest_u16") || is_variant(p, "nearest_u32");
    const double tolerance =
        nearest ? 0 : 0.5 + 0x1p-22 * (double)(s.width + s.height + 4) * brightest(&s, planes);
#pragma omp parallel for
    for (pith_index row = 0; row < planes * height; row++) {
        const pith_index plane = row / height;
        const double y = centre(row % height, s.height, height);
        for (pith_index j = 0; j < width; j++) {
            const double x = centre(j, s.width, width);
            expect_near(found, dst, row * width + j,
                        nearest ? pixel(&s, plane, (pith_index)y, (pith_index)x)
                                : interpolate(&s, plane, y, x),
                        tolerance);
        }
    }
}
