#include <pith/kernel.h>

PITH_FUSE_PRODUCTS;

enum { ANGLE, SPEED, RANGE, TIME, HEIGHT, COLUMNS };

PITH_FOR(projectile_flights, i, (IN, float, launch), (OUT, float, flight))
{
    const float per_g = 1 / 9.81F;
    const float angle = launch[i * COLUMNS + ANGLE];
    const float speed = launch[i * COLUMNS + SPEED];
    const float upward = speed * pith_sinpif(angle * (1.0F / 180));
    const float forward = speed * pith_cospif(angle * (1.0F / 180));
    const float time = fabsf(upward) * (2 * per_g);
    flight[i * COLUMNS + ANGLE] = angle;
    flight[i * COLUMNS + SPEED] = speed;
    flight[i * COLUMNS + RANGE] = fabsf(forward) * time;
    flight[i * COLUMNS + TIME] = time;
    flight[i * COLUMNS + HEIGHT] = upward * upward * (per_g / 2);
}
