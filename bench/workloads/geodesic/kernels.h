#include "../tuning.h"

PITH_ALLOW_CONTRACTION;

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
    const float arc = x + x * s * (0.16663884F + s * (0.0758111383F + s * (0.0362957012F + s * tail)));
    const float back = (steep ? (float)(PITH_PI / 2) : (float)PITH_PI) - arc;
    return (steep | (b.cos < 0)) ? back : arc;
}

/* Normalising a vector keeps a pole on its own side, where the tangent of a rounded 90 degrees does not. */
static inline bearing reduced_latitude(float degrees, float flattening)
{
    const bearing phi = bearing_of(degrees);
    const float x = phi.cos;
    const float y = (1 - flattening) * phi.sin;
    const float scale = pith_rsqrtf(x * x + y * y);
    return (bearing){x * scale, y * scale};
}

/* A strip of pairs on the auxiliary sphere: what their latitudes U1 and U2 give, and the latest pass. */
typedef struct arcs {
    float cos_u2[STRIP], cos_cos[STRIP], cos_sin[STRIP], sin_cos[STRIP], sin_sin[STRIP];
    float cos_longitude[STRIP], sin_longitude[STRIP];
    float excess[STRIP]; /* of lambda over the longitude, at most pi times the flattening */
    float sigma[STRIP], sin_sigma[STRIP], cos_sigma[STRIP], cos2_alpha[STRIP], cos_2mid[STRIP];
} arcs;

/* One pass of Vincenty's iteration for pair k. Returns how far it moved lambda. */
static inline float refine_arc(arcs *a, int k, float f)
{
    const bearing lambda = nudged((bearing){a->cos_longitude[k], a->sin_longitude[k]}, a->excess[k]);
    const float east = a->cos_u2[k] * lambda.sin;
    /* Of the two ways to fuse this, only this one gives exactly 0 for coincident points. */
    const float north = fmaf(-a->sin_cos[k], lambda.cos, a->cos_sin[k]);
    const float s2 = east * east + north * north;
    const float per_s = pith_rsqrtf(s2 + NEGLIGIBLE);
    const float s = s2 * per_s;
    const float c = a->sin_sin[k] + a->cos_cos[k] * lambda.cos;
    const float sigma = radians_of((bearing){c, s});
    const float sin_alpha = a->cos_cos[k] * lambda.sin * per_s;
    const float q = 1 - sin_alpha * sin_alpha;
    const float m = q > 0 ? c - pith_fast_divf(2 * a->sin_sin[k], q) : 0;
    const float weight = f / 16 * q * (4 + f * (4 - 3 * q));
    const float series = sigma + weight * s * (m + weight * c * (2 * m * m - 1));
    const float excess = (1 - weight) * f * sin_alpha * series;
    const float change = fabsf(excess - a->excess[k]);
    a->excess[k] = excess;
    a->sigma[k] = sigma;
    a->sin_sigma[k] = s;
    a->cos_sigma[k] = c;
    a->cos2_alpha[k] = q;
    a->cos_2mid[k] = m;
    return change;
}

static inline float arc_length(const arcs *a, int k, ellipsoid earth)
{
    const float s = a->sin_sigma[k];
    const float m = a->cos_2mid[k];
    /* Series stand in for the root and the quotients: with u2 under 0.007, they are short by 1e-8. */
    const float u2 = earth.second_eccentricity2 * a->cos2_alpha[k];
    const float k1 = u2 * (0.25F + u2 * (-0.125F + u2 * (5.0F / 64)));
    const float stretch = 1 + k1 * (1 + 1.25F * k1);
    const float b = k1 * (1 - 0.375F * k1 * k1);
    const float inner =
        a->cos_sigma[k] * (2 * m * m - 1) - b * (1.0F / 6) * m * (4 * s * s - 3) * (4 * m * m - 3);
    return earth.semi_minor * stretch * (a->sigma[k] - b * s * (m + b / 4 * inner));
}

/* A strip makes passes until its slowest pair has settled. */
PITH_TEAM(geodesic_distances, team, (VALUE, ellipsoid, earth), (VALUE, pith_index, n), (IN, quad_f32, points),
          (OUT, float, distance))
{
    PITH_TEAM_FOR(team, strip, STRIPS) {
        const pith_index first = strip_start(team, strip);
        if (first >= n)
            continue;
        quad_f32 pairs[STRIP];
        for (int k = 0; k < STRIP; k++)
            pairs[k] = points[pith_min(first + k, n - 1)];

        arcs a;
        for (int k = 0; k < STRIP; k++) {
            const bearing u1 = reduced_latitude(pairs[k].v[0], earth.flattening);
            const bearing u2 = reduced_latitude(pairs[k].v[2], earth.flattening);
            a.cos_u2[k] = u2.cos;
            a.cos_cos[k] = u1.cos * u2.cos;
            a.cos_sin[k] = u1.cos * u2.sin;
            a.sin_cos[k] = u1.sin * u2.cos;
            a.sin_sin[k] = u1.sin * u2.sin;
            const bearing longitude = bearing_of(pairs[k].v[3] - pairs[k].v[1]);
            a.cos_longitude[k] = longitude.cos;
            a.sin_longitude[k] = longitude.sin;
            a.excess[k] = 0;
        }

        int passes = 0;
        int moving;
        do {
            moving = 0;
            for (int k = 0; k < STRIP; k++)
                moving |= refine_arc(&a, k, earth.flattening) > 5e-6F;
        } while (moving && ++passes < 20);

        const int length = strip_length(first, n);
        for (int k = 0; k < length; k++)
            distance[first + k] = arc_length(&a, k, earth);
    }
}
