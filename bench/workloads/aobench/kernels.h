#include <pith/kernel.h>

PITH_FUSE_PRODUCTS;

typedef struct vector {
    float x, y, z;
} vector;

static inline float dot(vector a, vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vector cross(vector a, vector b)
{
    return (vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline vector scaled(vector a, float factor)
{
    return (vector){factor * a.x, factor * a.y, factor * a.z};
}

static inline vector plus(vector a, vector b)
{
    return (vector){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline vector minus(vector a, vector b)
{
    return (vector){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline vector unit(vector a)
{
    return scaled(a, 1 / sqrtf(dot(a, a)));
}

static inline vector vector_at(const float *at)
{
    return (vector){at[0], at[1], at[2]};
}

/* ---- Camera rays ---- */

#define NEVER 1e17F /* a distance that no hit reaches */
#define PARALLEL 1e-17F

typedef struct hit {
    float distance; /* NEVER for a miss */
    vector normal;  /* of any length */
} hit;

static inline hit nearer(hit best, bool meets, float distance, vector normal)
{
    const bool wins = meets & (distance > 0) & (distance < best.distance);
    return (hit){
        wins ? distance : best.distance,
        {wins ? normal.x : best.normal.x, wins ? normal.y : best.normal.y, wins ? normal.z : best.normal.z}};
}

static inline hit meet_sphere(hit best, vector ray, const float *sphere)
{
    const vector centre = vector_at(sphere);
    const float along = dot(centre, ray);
    /* From the ray's closest approach, which does not cancel as the textbook's discriminant does. */
    const vector aside = minus(scaled(ray, along), centre);
    const float discriminant = sphere[3] * sphere[3] - dot(aside, aside);
    const float half_chord = sqrtf(fabsf(discriminant));
    return nearer(best, discriminant > 0, along - half_chord, minus(aside, scaled(ray, half_chord)));
}

static inline hit trace(vector ray, const float *spheres, const float *plane)
{
    hit best = {NEVER, {0, 0, 1}};
    best = meet_sphere(best, ray, spheres);
    best = meet_sphere(best, ray, spheres + 4);
    best = meet_sphere(best, ray, spheres + 8);
    const vector normal = vector_at(plane + 3);
    const float slope = dot(ray, normal);
    return nearer(best, fabsf(slope) >= PARALLEL, dot(vector_at(plane), normal) / slope, normal);
}

/* ---- Occlusion rays. From one point each object fills a cone of directions, so a ray takes one dot product
 * to test. ---- */

typedef struct frame {
    vector origin, e1, e2, normal;
} frame;

static inline frame frame_at(vector point, vector normal)
{
    const vector size = {fabsf(normal.x), fabsf(normal.y), fabsf(normal.z)};
    const bool takes_y = (size.x >= 0.6F) & (size.y < 0.6F);
    const bool takes_z = (size.x >= 0.6F) & (size.y >= 0.6F) & (size.z < 0.6F);
    const vector axis = {(takes_y | takes_z) ? 0.0F : 1.0F, takes_y ? 1.0F : 0.0F, takes_z ? 1.0F : 0.0F};
    const vector e1 = unit(cross(axis, normal));
    return (frame){plus(point, scaled(normal, 0.0001F)), e1, cross(normal, e1), normal};
}

/* A direction in the pixel's frame is blocked if its dot product with the axis is above the limit. */
typedef struct cone {
    vector axis;
    float limit;
} cone;

static inline cone cone_in(frame f, vector axis, float limit)
{
    return (cone){{dot(axis, f.e1), dot(axis, f.e2), dot(axis, f.normal)}, limit};
}

/* From inside, only the far root is ahead, and that does not count. */
static inline cone sphere_cone(frame f, const float *sphere)
{
    const vector axis = minus(vector_at(sphere), f.origin);
    const float tangent_squared = dot(axis, axis) - sphere[3] * sphere[3];
    const float tangent = sqrtf(fabsf(tangent_squared));
    return cone_in(f, axis, tangent_squared > 0 ? tangent : INFINITY);
}

static inline cone plane_cone(frame f, const float *plane)
{
    const vector normal = vector_at(plane + 3);
    const float gap = dot(minus(vector_at(plane), f.origin), normal);
    const float least_slope = fabsf(gap) > 1 ? fabsf(gap) * (1 / NEVER) : PARALLEL;
    return cone_in(f, scaled(normal, copysignf(1, gap)), gap != 0 ? least_slope : INFINITY);
}

static inline int blocks(cone c, vector ray)
{
    return dot(c.axis, ray) > c.limit;
}

static inline float draw(uint32_t *state)
{
    *state ^= *state >> 6;
    *state ^= *state << 17;
    *state ^= *state >> 9;
    return pith_f32_from_bits(0x3F800000 | (*state & 0x7FFFFF)) - 1;
}

static inline vector draw_direction(uint32_t *state)
{
    const float spread = draw(state);
    const float half_turns = 2 * draw(state);
    const float radius = sqrtf(spread);
    return (vector){radius * pith_cospif(half_turns), radius * pith_sinpif(half_turns), sqrtf(1 - spread)};
}

PITH_FOR_2D(aobench_render, y, x, (VALUE, int, height), (VALUE, int, width), (VALUE, int, subsamples),
            (FIXED, int, rays), (IN, float, spheres), (IN, float, plane), (OUT, uint8_t, image))
{
    const float per_column = 1 / (float)(subsamples * width);
    const float per_row = 1 / (float)(subsamples * height);
    uint32_t state = (uint32_t)(y * width + x);
    int free_rays = 0;
    for (int sample = 0; sample < subsamples * subsamples; sample++) {
        /* Offsets from the centre are whole numbers before they are scaled, so the horizon is exactly 0. */
        const int right = subsamples * (2 * (int)x - width) + 2 * (sample % subsamples);
        const int up = subsamples * (height - 2 * (int)y) - 2 * (sample / subsamples);
        const vector sight = unit((vector){(float)right * per_column, (float)up * per_row, -1});
        const hit h = trace(sight, spheres, plane);
        if (h.distance == NEVER)
            continue;
        const frame f = frame_at(scaled(sight, h.distance), unit(h.normal));
        const cone first = sphere_cone(f, spheres);
        const cone second = sphere_cone(f, spheres + 4);
        const cone third = sphere_cone(f, spheres + 8);
        const cone ground = plane_cone(f, plane);
        for (int turn = 0; turn < rays; turn++) {
            const vector ray = draw_direction(&state);
            free_rays +=
                !(blocks(first, ray) | blocks(second, ray) | blocks(third, ray) | blocks(ground, ray));
        }
    }
    for (int colour = 0; colour < 3; colour++)
        image[3 * (y * width + x) + colour] =
            (uint8_t)(511 * free_rays / (2 * subsamples * subsamples * rays));
}
