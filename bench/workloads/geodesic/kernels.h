#include "../inverse_root.h"

#include <pith/kernel.h>

PITH_FUSE_PRODUCTS;

#define NEGLIGIBLE 1e-30F /* a squared angle, which keeps a reciprocal root finite */

typedef struct ellipsoid {
    float flattening, semi_minor, second_eccentricity2;
} ellipsoid;

/* The cosine and the sine of an angle. */
typedef struct bearing {
    float cos, sin;
} bearing;

static inline bearing bearing_of(float degrees)
{
    const float half_turns = degrees * (1.0F / 180);
    return (bearing){pith_cospif(half_turns), pith_sinpif(half_turns)};
}

/* `from` turned by at most 0.03 radians. */
static inline bearing nudged(bearing from, float radians)
{
    const float cosine = 1 - 0.5F * radians * radians;
    const float sine = radians - radians * radians * radians * (1.0F / 6);
    return (bearing){from.cos * cosine - from.sin * sine, from.sin * cosine + from.cos * sine};
}

/* The angle of a unit vector whose sine is not negative, within 5e-7. It is the arcsine of the smaller part,
 * so nothing is divided. */
static inline float radians_of(bearing b)
{
    const bool steep = b.sin > fabsf(b.cos);
    const float x = steep ? b.cos : b.sin;
    const float s = x * x;
    const float tail = 0.0703664084F + s * (-0.0713151427F + s * 0.111500329F);
    const float angle = x + x * s * (0.16663884F + s * (0.0758111383F + s * (0.0362957012F + s * tail)));
    const float back = (steep ? (float)(PITH_PI / 2) : (float)PITH_PI) - angle;
    return (steep | (b.cos < 0)) ? back : angle;
}

/* Normalising a vector keeps a pole on its own side, where the tangent of a rounded 90 degrees does not. */
static inline bearing reduced_latitude(float degrees, float flattening)
{
    const bearing phi = bearing_of(degrees);
    const float x = phi.cos;
    const float y = (1 - flattening) * phi.sin;
    const float scale = inverse_root(x * x + y * y);
    return (bearing){x * scale, y * scale};
}

/* A route on the auxiliary sphere: what its latitudes U1 and U2 give, and the latest pass. */
typedef struct arc {
    float cos_u2, cos_cos, cos_sin, sin_cos, sin_sin;
    bearing longitude;
    float excess; /* of lambda over the longitude, at most pi times the flattening */
    float sigma, sin_sigma, cos_sigma, cos2_alpha, cos_2mid;
} arc;

/* One pass of Vincenty's iteration. Returns how far it moved lambda. */
static inline float refine_arc(arc *a, float f)
{
    const bearing lambda = nudged(a->longitude, a->excess);
    const float east = a->cos_u2 * lambda.sin;
    const float north = a->cos_sin - a->sin_cos * lambda.cos;
    const float s2 = east * east + north * north;
    const float per_s = inverse_root(s2 + NEGLIGIBLE);
    const float s = s2 * per_s;
    const float c = a->sin_sin + a->cos_cos * lambda.cos;
    const float sigma = radians_of((bearing){c, s});
    const float sin_alpha = a->cos_cos * lambda.sin * per_s;
    const float q = 1 - sin_alpha * sin_alpha;
    const float m = q > 0 ? c - 2 * a->sin_sin / q : 0;
    const float weight = f / 16 * q * (4 + f * (4 - 3 * q));
    const float series = sigma + weight * s * (m + weight * c * (2 * m * m - 1));
    const float excess = (1 - weight) * f * sin_alpha * series;
    const float change = fabsf(excess - a->excess);
    a->excess = excess;
    a->sigma = sigma;
    a->sin_sigma = s;
    a->cos_sigma = c;
    a->cos2_alpha = q;
    a->cos_2mid = m;
    return change;
}

static inline float arc_length(const arc *a, ellipsoid earth)
{
    const float s = a->sin_sigma;
    const float m = a->cos_2mid;
    /* Series stand in for the root and the quotients: with u2 under 0.007, they are short by 1e-8. */
    const float u2 = earth.second_eccentricity2 * a->cos2_alpha;
    const float k1 = u2 * (0.25F + u2 * (-0.125F + u2 * (5.0F / 64)));
    const float stretch = 1 + k1 * (1 + 1.25F * k1);
    const float b = k1 * (1 - 0.375F * k1 * k1);
    const float inner =
        a->cos_sigma * (2 * m * m - 1) - b * (1.0F / 6) * m * (4 * s * s - 3) * (4 * m * m - 3);
    return earth.semi_minor * stretch * (a->sigma - b * s * (m + b / 4 * inner));
}

/* In degrees. */
typedef struct route {
    alignas(16) float from_latitude;
    float from_longitude, to_latitude, to_longitude;
} route;

PITH_FOR(geodesic_distances, i, (VALUE, ellipsoid, earth), (IN, route, points), (OUT, float, distance))
{
    const route r = points[i];
    const bearing u1 = reduced_latitude(r.from_latitude, earth.flattening);
    const bearing u2 = reduced_latitude(r.to_latitude, earth.flattening);
    arc a = {.cos_u2 = u2.cos,
             .cos_cos = u1.cos * u2.cos,
             .cos_sin = u1.cos * u2.sin,
             .sin_cos = u1.sin * u2.cos,
             .sin_sin = u1.sin * u2.sin,
             .longitude = bearing_of(r.to_longitude - r.from_longitude)};
    for (int pass = 0; pass < 20; pass++)
        if (refine_arc(&a, earth.flattening) <= 5e-6F)
            break;
    distance[i] = arc_length(&a, earth);
}
