#include "../tuning.h"

PITH_ALLOW_CONTRACTION;

typedef struct ellipsoid {
    float flattening, semi_minor, second_eccentricity2;
} ellipsoid;

/* The cosine and the sine of an angle. */
typedef struct bearing {
    float cos, sin;
} bearing;

/* Normalising a vector keeps a pole on its own side, where the tangent of a rounded 90 degrees does not. */
PITH_FUNCTION bearing reduced_latitude(float degrees, float flattening)
{
    const float phi = degrees * (float)(PITH_PI / 180);
    const float x = cosf(phi);
    const float y = (1 - flattening) * sinf(phi);
    const float scale = pith_rsqrtf(x * x + y * y);
    return (bearing){x * scale, y * scale};
}

/* A strip of pairs on the auxiliary sphere: what their latitudes U1 and U2 give, and the latest pass. */
typedef struct arcs {
    float cos_u2[STRIP], cos_cos[STRIP], cos_sin[STRIP], sin_cos[STRIP], sin_sin[STRIP];
    float longitude[STRIP], lambda[STRIP];
    float sigma[STRIP], sin_sigma[STRIP], cos_sigma[STRIP], cos2_alpha[STRIP], cos_2mid[STRIP];
} arcs;

/* One pass of Vincenty's iteration for pair k. Returns how far it moved lambda. */
PITH_FUNCTION float refine_arc(arcs *a, int k, float f)
{
    const float sin_lambda = sinf(a->lambda[k]);
    const float cos_lambda = cosf(a->lambda[k]);
    const float east = a->cos_u2[k] * sin_lambda;
    /* Of the two ways to fuse this, only this one gives exactly 0 for coincident points. */
    const float north = fmaf(-a->sin_cos[k], cos_lambda, a->cos_sin[k]);
    const float s = sqrtf(east * east + north * north);
    const float c = a->sin_sin[k] + a->cos_cos[k] * cos_lambda;
    const float sigma = atan2f(s, c);
    const float sin_alpha = s > 0 ? a->cos_cos[k] * sin_lambda / s : 0;
    const float q = 1 - sin_alpha * sin_alpha;
    const float m = q > 0 ? c - 2 * a->sin_sin[k] / q : 0;
    const float weight = f / 16 * q * (4 + f * (4 - 3 * q));
    const float series = sigma + weight * s * (m + weight * c * (2 * m * m - 1));
    const float lambda = a->longitude[k] + (1 - weight) * f * sin_alpha * series;
    const float change = fabsf(lambda - a->lambda[k]);
    a->lambda[k] = lambda;
    a->sigma[k] = sigma;
    a->sin_sigma[k] = s;
    a->cos_sigma[k] = c;
    a->cos2_alpha[k] = q;
    a->cos_2mid[k] = m;
    return change;
}

PITH_FUNCTION float arc_length(const arcs *a, int k, ellipsoid earth)
{
    const float s = a->sin_sigma[k];
    const float m = a->cos_2mid[k];
    const float root = sqrtf(1 + earth.second_eccentricity2 * a->cos2_alpha[k]);
    const float k1 = (root - 1) / (root + 1);
    const float stretch = (1 + k1 * k1 / 4) / (1 - k1);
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
            a.lambda[k] = a.longitude[k] = (pairs[k].v[3] - pairs[k].v[1]) * (float)(PITH_PI / 180);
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
