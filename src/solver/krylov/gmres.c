/* GMRES with modified Gram-Schmidt, preconditioned on the right, so that it minimises the true residual. The
 * vectors are the basis, and last of all one for the preconditioner. */
#include "solver/krylov/krylov.h"
#include "solver/krylov/step_kernels.h"

static pith_view *precondition(pith_solver *s, pith_view *v)
{
    return pith_solver_precondition(s, v, s->vectors[s->vector_count - 1]);
}

static void extend(pith_solver *s, pith_index k)
{
    PITH_STEP(s, pith_gmres_extend, k, s->cycle, s->sums, s->rotations, s->triangle);
    pith_solver_scale(s, s->vectors[k + 1], PITH_FACTOR);
}

static void begin(pith_solver *s)
{
    extend(s, -1);
}

/* Each pass removes one projection and finds the next. */
static void iterate(pith_solver *s, pith_index k)
{
    pith_view **basis = s->vectors, *w = basis[k + 1];
    pith_solver_apply(s, precondition(s, basis[k]), w);
    pith_solver_dot(s, PITH_PROJECTIONS, basis[0], w);
    for (pith_index j = 0; j < k; ++j)
        pith_solver_project(s, PITH_PROJECTIONS + j + 1, w, PITH_PROJECTIONS + j, basis[j], basis[j + 1]);
    pith_solver_subtract(s, w, PITH_PROJECTIONS + k, basis[k]);
    extend(s, k);
}

static void end(pith_solver *s, pith_index iterations)
{
    pith_view **basis = s->vectors, *correction = basis[0];
    PITH_STEP(s, pith_gmres_weigh, s->cycle, s->sums, s->rotations, s->triangle);
    pith_solver_scale(s, correction, PITH_PROJECTIONS);
    for (pith_index j = 1; j < iterations; ++j)
        pith_solver_subtract(s, correction, PITH_PROJECTIONS + j, basis[j]);
    pith_solver_subtract(s, s->x, PITH_FACTOR, precondition(s, correction));
}

const pith_krylov pith_gmres = {"GMRES", 2, .has_basis = true, begin, iterate, end};
