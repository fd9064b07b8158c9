#include <pith/kernel.h>

PITH_ALLOW_CONTRACTION;

/* In degrees. A GPU loads one in a single access. */
typedef struct place {
    alignas(16) double latitude;
    double longitude;
} place;

PITH_FOR(haversine_distances, i, (IN, place, pairs), (OUT, double, distance))
{
    const double radian = PITH_PI / 180;
    const double earth_radius = 6371;
    const place a = pairs[2 * i];
    const place b = pairs[2 * i + 1];
    const double north = sin((b.latitude - a.latitude) * (radian / 2));
    const double east = sin((b.longitude - a.longitude) * (radian / 2));
    const double h = north * north + cos(a.latitude * radian) * cos(b.latitude * radian) * (east * east);
    distance[i] = 2 * earth_radius * asin(sqrt(pith_min(h, 1.0)));
}
