/* Symmetric and definite systems on a square or a cube of nodes, whose boundary is held at zero. */
#ifndef BENCH_CASES_SYSTEMS_H
#define BENCH_CASES_SYSTEMS_H

#include "cases/models.h"

/* aniso is diffusion that is 1000 times stronger along a line at 30 degrees, and elast is plane strain, both
 * by bilinear elements. In jump3d the conductivity is a chequerboard of 1 and 10^6, in blocks of 8 cells. */
#define SYSTEM_NAMES "poisson2d", "poisson3d", "aniso", "jump3d", "elast"

typedef struct system_shape {
    pith_index side;
    int dimensions, block; /* a node has `block` unknowns */
} system_shape;

/* The one nearest to the problem's "unknowns". */
system_shape shape_of_system(const problem *p);

pith_status make_system(const problem *p, host_matrix *m);

/* Elasticity's two shifts and its rotation, as the columns of a view on the device. */
pith_status make_rigid_motions(pith_device *device, pith_index side, pith_view **motions);

#endif
