#include <pith/kernel.h>

typedef struct {
    alignas(16) float x;
    float y, vx, vy;
} particle;

typedef struct {
    float left, right, bottom, top;
} bounds;

static inline bounds bounds_identity(void)
{
    return (bounds){INFINITY, -INFINITY, INFINITY, -INFINITY};
}

static inline bounds bounds_join(bounds a, bounds b)
{
    return (bounds){pith_min(a.left, b.left), pith_max(a.right, b.right), pith_min(a.bottom, b.bottom),
                    pith_max(a.top, b.top)};
}

PITH_FOR(burst, i, (VALUE, float, turn), (OUT, particle, all))
{
    all[i] = (particle){.vx = cosf(turn * (float)i), .vy = sinf(turn * (float)i)};
}

PITH_REDUCE(drift, i, (VALUE, float, dt), (CUSTOM, bounds, box), (INOUT, particle, all))
{
    particle p = all[i];
    p.x += dt * p.vx;
    p.y += dt * p.vy;
    all[i] = p;
    *box = bounds_join(*box, (bounds){p.x, p.x, p.y, p.y});
}
