#include "../inverse_root.h"

#include <pith/kernel.h>

PITH_FUSE_PRODUCTS;

typedef struct force_law {
    float cutoff2, softening2, kick;
} force_law;

typedef struct particle {
    alignas(16) float x;
    float y, z, mass;
} particle;

PITH_FOR(haccmk_pack, j, (IN, float, x), (IN, float, y), (IN, float, z), (IN, float, mass),
         (OUT, particle, particles))
{
    particles[j] = (particle){x[j], y[j], z[j], mass[j]};
}

/* The long-range force, which a mesh supplies, at the squared distance rho. */
static inline float mesh_force(float rho)
{
    const float tail = -0.00109313F + rho * (6.05491e-5F + rho * -1.47177e-6F);
    return 0.269327F + rho * (-0.0750978F + rho * (0.0114808F + rho * tail));
}

PITH_FOR(haccmk_kick, i, (VALUE, force_law, law), (VALUE, int, n_sources), (IN, particle, particles),
         (INOUT, float, vx), (INOUT, float, vy), (INOUT, float, vz))
{
    const particle target = particles[i];
    float pull_x = 0;
    float pull_y = 0;
    float pull_z = 0;
    for (int j = 0; j < n_sources; j++) {
        const particle source = particles[j];
        const float dx = source.x - target.x;
        const float dy = source.y - target.y;
        const float dz = source.z - target.z;
        const float rho = dx * dx + dy * dy + dz * dz;
        const float inverse = inverse_root(rho + law.softening2);
        const float force = source.mass * (inverse * inverse * inverse - mesh_force(rho));
        const float in_range = rho < law.cutoff2 ? force : 0;
        pull_x += in_range * dx;
        pull_y += in_range * dy;
        pull_z += in_range * dz;
    }
    vx[i] += law.kick * pull_x;
    vy[i] += law.kick * pull_y;
    vz[i] += law.kick * pull_z;
}
