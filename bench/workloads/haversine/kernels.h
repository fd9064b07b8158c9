#include <pith/kernel.h>

PITH_FUSE_PRODUCTS;

/* In degrees. A GPU loads one in a single access. */
typedef struct place {
    alignas(16) double latitude;
    double longitude;
} place;

typedef struct route {
    place from, to;
} route;

PITH_FOR(haversine_distances, i, (IN, route, pairs), (OUT, double, distance))
{
    const double per_turn = 1.0 / 360;
    const double earth_radius = 6371;
    const place a = pairs[i].from;
    const place b = pairs[i].to;
    const double north = pith_sinpi((b.latitude - a.latitude) * per_turn);
    const double east = pith_sinpi((b.longitude - a.longitude) * per_turn);

    /* cos a cos b = cos^2((a + b) / 2) - sin^2((b - a) / 2), which saves a cosine. */
    const double middle = pith_cospi((b.latitude + a.latitude) * per_turn);
    const double h = north * north + (middle - north) * (middle + north) * (east * east);
    distance[i] = 2 * earth_radius * asin(sqrt(h < 1 ? h : 1));
}
