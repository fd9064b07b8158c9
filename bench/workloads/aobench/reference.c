#include "workloads/catalog.h"

typedef struct triple {
    double v[3];
} triple;

typedef struct scene {
    int width, height, subsamples, ao_samples;
    triple centres[3], point, normal;
    double radii[3];
} scene;

enum { PLANE = 3, NOTHING };

static triple widened(const float *v)
{
    return (triple){{v[0], v[1], v[2]}};
}

static double inner(triple a, triple b)
{
    return a.v[0] * b.v[0] + a.v[1] * b.v[1] + a.v[2] * b.v[2];
}

/* a + t b */
static triple along(triple a, double t, triple b)
{
    return (triple){{a.v[0] + t * b.v[0], a.v[1] + t * b.v[1], a.v[2] + t * b.v[2]}};
}

static triple normalised(triple a)
{
    return along((triple){{0}}, 1 / sqrt(inner(a, a)), a);
}

static triple perpendicular(triple a, triple b)
{
    triple product;
    for (int k = 0; k < 3; k++)
        product.v[k] = a.v[(k + 1) % 3] * b.v[(k + 2) % 3] - a.v[(k + 2) % 3] * b.v[(k + 1) % 3];
    return normalised(product);
}

/* 0 for a miss. */
static double distance_to(const scene *s, int object, triple origin, triple ray)
{
    if (object == PLANE) {
        const double slope = inner(ray, s->normal);
        return fabs(slope) >= 1e-17 ? inner(along(s->point, -1, origin), s->normal) / slope : 0;
    }
    const triple offset = along(origin, -1, s->centres[object]);
    const double b = inner(offset, ray);
    const double d = b * b - (inner(offset, offset) - s->radii[object] * s->radii[object]);
    return d > 0 ? -b - sqrt(d) : 0;
}

static int first_hit(const scene *s, triple origin, triple ray, double *distance)
{
    int nearest = NOTHING;
    *distance = 1e17;
    for (int object = 0; object < NOTHING; object++) {
        const double t = distance_to(s, object, origin, ray);
        if (t > 0 && t < *distance) {
            *distance = t;
            nearest = object;
        }
    }
    return nearest;
}

static double next_number(uint32_t *z)
{
    *z ^= *z >> 6;
    *z ^= *z << 17;
    *z ^= *z >> 9;
    return (*z % 0x800000) / 0x1p23;
}

static int count_free(const scene *s, triple point, triple n, uint32_t *z)
{
    int axis = 0;
    while (axis < 3 && fabs(n.v[axis]) >= 0.6)
        axis++;
    triple e = {{0}};
    e.v[axis % 3] = 1;
    const triple e1 = perpendicular(e, n);
    const triple e2 = perpendicular(n, e1);
    int count = 0;
    for (int k = 0; k < s->ao_samples * s->ao_samples; k++) {
        const double first = next_number(z);
        const double angle = 2 * M_PI * next_number(z);
        triple ray = along((triple){{0}}, sqrt(1 - first), n);
        ray = along(ray, sqrt(first) * cos(angle), e1);
        ray = along(ray, sqrt(first) * sin(angle), e2);
        double distance;
        count += first_hit(s, along(point, 0.0001, n), ray, &distance) == NOTHING;
    }
    return count;
}

static int render(const scene *s, pith_index pixel)
{
    const triple eye = {{0}};
    const int x = (int)(pixel % s->width);
    const int y = (int)(pixel / s->width);
    const double half_width = s->width / 2.0;
    const double half_height = s->height / 2.0;
    uint32_t z = (uint32_t)pixel;
    int count = 0;
    for (int j = 0; j < s->subsamples; j++) {
        for (int i = 0; i < s->subsamples; i++) {
            const triple ray =
                normalised((triple){{(x + (double)i / s->subsamples - half_width) / half_width,
                                     -(y + (double)j / s->subsamples - half_height) / half_height, -1}});
            double distance;
            const int object = first_hit(s, eye, ray, &distance);
            if (object == NOTHING)
                continue;
            const triple point = along(eye, distance, ray);
            count += count_free(
                s, point, normalised(object == PLANE ? s->normal : along(point, -1, s->centres[object])), &z);
        }
    }
    return 511 * count / (2 * s->subsamples * s->subsamples * s->ao_samples * s->ao_samples);
}

static scene scene_of(const problem *p)
{
    const float *spheres = input(p, "spheres");
    const float *plane = input(p, "plane");
    scene s = {(int)whole(p, "width"),      (int)whole(p, "height"), (int)whole(p, "subsamples"),
               (int)whole(p, "ao_samples"), .point = widened(plane), .normal = widened(plane + 3)};
    for (pith_index k = 0; k < 3; k++) {
        s.centres[k] = widened(spheres + 4 * k);
        s.radii[k] = spheres[4 * k + 3];
    }
    return s;
}

static void render_all(const problem *p, void *values)
{
    const scene s = scene_of(p);
    const pith_index pixels = (pith_index)s.width * s.height;
    int *greys = values;
#pragma omp parallel for schedule(dynamic, 64)
    for (pith_index i = 0; i < pixels; i++)
        greys[i] = render(&s, i);
}

/* A grazing ray can fall either way in single precision, and then shifts the pixel's later random numbers. So
 * a few pixels may differ, by any amount. */
void aobench_check(const problem *p, findings *found)
{
    const pith_index pixels = whole(p, "width") * whole(p, "height");
    const int *expected = reference_once(found, pixels, sizeof *expected, render_all);
    if (!expected)
        return;
    const array *image = output(p, "image");
    const rgb *given = output_elements(p, "image");
    pith_index different = 0;
    pith_index first = pixels;
#pragma omp parallel for reduction(+ : different) reduction(min : first)
    for (pith_index i = 0; i < pixels; i++) {
        const int grey = given[i].green == given[i].blue ? given[i].green : given[i].red;
        for (int colour = 0; colour < 3; colour++)
            expect_equal(found, image, 3 * i + colour, grey);
        if (grey != expected[i]) {
            different++;
            first = i < first ? i : first;
        }
    }
    if (different > 3 + pixels / 1000)
        expect_equal(found, image, 3 * first, expected[first]);
}
