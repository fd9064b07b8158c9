/* Iterative refinement: each cycle is one step, x += M^-1 r. With complete factors the first step solves, and
 * any more make up for their rounding. */
#include "solver/krylov/krylov.h"
#include "solver/krylov/step_kernels.h"

enum { R, Z, VECTORS = 3 };

static void begin(pith_krylov *s)
{
    (void)s;
}

static void iterate(pith_krylov *s, pith_index k)
{
    (void)k;
    pith_view *z = pith_krylov_precondition(s, s->vectors[R], s->vectors[Z]);
    PITH_STEP(s, pith_refinement_step, s->cycle, s->sums);
    pith_krylov_subtract(s, s->x, PITH_FACTOR, z);
}

const pith_krylov_method pith_refinement = {"The direct solve", VECTORS, .longest_cycle = 1, begin, iterate};
