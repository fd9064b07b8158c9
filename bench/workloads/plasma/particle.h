/* The arithmetic of one electron in a periodic box. Positions are in cells, and time in units of the inverse
 * plasma frequency. The box is one wave long, and the wave's number is half the inverse Debye length. */
#ifndef WORKLOADS_PLASMA_PARTICLE_H
#define WORKLOADS_PLASMA_PARTICLE_H

enum { STEPS_BETWEEN_SORTS = 20 };

#define TURN 6.283185307179586
#define WAVE_NUMBER 0.5
#define RIPPLE 0.02 /* of the density, at the start */
#define DT 0.1

typedef struct mesh {
    int nx, ny;
    double width; /* of a cell, in Debye lengths */
} mesh;

typedef struct electron {
    double x, y, vx, vy;
} electron;

/* The fraction of p times an irrational number, which is given times 2^64. */
static inline double fraction_of(int64_t p, uint64_t step)
{
    return ((double)(((uint64_t)p * step) >> 12) + 0.5) / 4503599627370496.0;
}

static inline double wrapped_place(double x, int n)
{
    const double inside = x - n * floor(x / n);
    return inside >= 0 && inside < n ? inside : 0;
}

static inline int following(int i, int n)
{
    return i + 1 < n ? i + 1 : 0;
}

/* A quiet start: the electrons lie on a lattice in place and velocity, which leaves far less noise than
 * chance would. */
static inline electron initial_electron(mesh m, int64_t p, int64_t count)
{
    const double speed = sqrt(-2 * log(((double)p + 0.5) / (double)count)),
                 angle = TURN * fraction_of(p, 0xC13FA9A902A6328FU);
    const double along = fraction_of(p, 0x91E10DA5C79E7B1CU);
    const electron made = {wrapped_place(m.nx * (along - RIPPLE / TURN * sin(TURN * along)), m.nx),
                           m.ny * fraction_of(p, 0x6A09E667F3BCC908U), speed * cos(angle),
                           speed * sin(angle)};
    return made;
}

/* The four nodes around a place, and its share in each. */
typedef struct cloud {
    int node[4];
    double share[4];
} cloud;

static inline cloud cloud_at(mesh m, double x, double y)
{
    const int j = (int)x, i = (int)y, right = following(j, m.nx), above = following(i, m.ny);
    const double a = x - j, b = y - i;
    const cloud made = {{i * m.nx + j, i * m.nx + right, above * m.nx + j, above * m.nx + right},
                        {(1 - a) * (1 - b), a * (1 - b), (1 - a) * b, a * b}};
    return made;
}

/* A leapfrog step. The velocities lie half a step behind, so the first `kick` is half as long. */
static inline electron pushed(mesh m, electron e, double kick, const double *field_x, const double *field_y)
{
    const cloud c = cloud_at(m, e.x, e.y);
    for (int k = 0; k < 4; k++) {
        e.vx -= kick * c.share[k] * field_x[c.node[k]];
        e.vy -= kick * c.share[k] * field_y[c.node[k]];
    }
    e.x = wrapped_place(e.x + DT / m.width * e.vx, m.nx);
    e.y = wrapped_place(e.y + DT / m.width * e.vy, m.ny);
    return e;
}

/* The field of the first ripple. */
static inline double frozen_field(mesh m, int64_t j)
{
    return -RIPPLE / WAVE_NUMBER * sin(TURN * (double)j / m.nx);
}

#endif
