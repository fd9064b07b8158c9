/* GMRES with modified Gram-Schmidt, preconditioned on the right, so that it minimises the true residual. The
 * vectors are the basis, and last of all one for the preconditioner. */
#include "solver/krylov/krylov.h"
#include "solver/krylov/step_kernels.h"

static pith_view *precondition(pith_krylov *s, pith_view *v)
{
    return pith_krylov_precondition(s, v, s->vectors[s->vector_count - 1]);
}

static void extend(pith_krylov *s, pith_index k)
{
    PITH_STEP(s, pith_gmres_extend, k, s->cycle, s->sums, s->rotations, s->triangle);
    pith_krylov_scale(s, s->vectors[k + 1], PITH_FACTOR);
}

static void begin(pith_krylov *s)
{
    extend(s, -1);
}

/* Each pass removes one projection and finds the next. */
static void iterate(pith_krylov *s, pith_index k)
{
    pith_view **basis = s->vectors, *w = basis[k + 1];
    pith_krylov_apply(s, precondition(s, basis[k]), w);
    pith_krylov_dot(s, PITH_PROJECTIONS, basis[0], w);
    for (pith_index j = 0; j < k; ++j)
        pith_krylov_project(s, PITH_PROJECTIONS + j + 1, w, PITH_PROJECTIONS + j, basis[j], basis[j + 1]);
    pith_krylov_subtract(s, w, PITH_PROJECTIONS + k, basis[k]);
    extend(s, k);
}

static void end(pith_krylov *s, pith_index iterations)
{
    pith_view **basis = s->vectors, *correction = basis[0];
    PITH_STEP(s, pith_gmres_weigh, s->cycle, s->sums, s->rotations, s->triangle);
    pith_krylov_scale(s, correction, PITH_PROJECTIONS);
    for (pith_index j = 1; j < iterations; ++j)
        pith_krylov_subtract(s, correction, PITH_PROJECTIONS + j, basis[j]);
    pith_krylov_subtract(s, s->x, PITH_FACTOR, precondition(s, correction));
}

const pith_krylov_method pith_gmres = {"GMRES", 2, .has_basis = true, begin, iterate, end};
