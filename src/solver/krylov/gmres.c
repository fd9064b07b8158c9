/* GMRES with modified Gram-Schmidt, preconditioned on the right, so that it minimises the true residual. The
 * vectors are the basis, and last of all one for the preconditioner. The flexible form keeps each
 * preconditioned vector, from the last place backwards. */
#include "solver/krylov/krylov.h"
#include "solver/krylov/step_kernels.h"

static pith_view *precondition(pith_krylov *s, pith_view *v, pith_index place)
{
    return pith_krylov_precondition(s, v, s->vectors[s->vector_count - 1 - place]);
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
static void add_direction(pith_krylov *s, pith_index k, pith_view *direction)
{
    pith_view **basis = s->vectors, *w = basis[k + 1];
    pith_krylov_apply(s, direction, w);
    pith_krylov_dot(s, PITH_PROJECTIONS, basis[0], w);
    for (pith_index j = 0; j < k; ++j)
        pith_krylov_project(s, PITH_PROJECTIONS + j + 1, w, PITH_PROJECTIONS + j, basis[j], basis[j + 1]);
    pith_krylov_subtract(s, w, PITH_PROJECTIONS + k, basis[k]);
    extend(s, k);
}

static void iterate(pith_krylov *s, pith_index k)
{
    add_direction(s, k, precondition(s, s->vectors[k], 0));
}

static void iterate_flexibly(pith_krylov *s, pith_index k)
{
    add_direction(s, k, precondition(s, s->vectors[k], k));
}

/* Adds up the vectors first[0], first[step] and so on with their weights, in the first. */
static pith_view *combine(pith_krylov *s, pith_view **first, pith_index step, pith_index iterations)
{
    PITH_STEP(s, pith_gmres_weigh, s->cycle, s->sums, s->rotations, s->triangle);
    pith_krylov_scale(s, *first, PITH_PROJECTIONS);
    for (pith_index j = 1; j < iterations; ++j)
        pith_krylov_subtract(s, *first, PITH_PROJECTIONS + j, first[j * step]);
    return *first;
}

static void end(pith_krylov *s, pith_index iterations)
{
    pith_krylov_subtract(s, s->x, PITH_FACTOR, precondition(s, combine(s, s->vectors, 1, iterations), 0));
}

static void end_flexibly(pith_krylov *s, pith_index iterations)
{
    pith_krylov_subtract(s, s->x, PITH_FACTOR,
                         s->m.apply ? combine(s, s->vectors + s->vector_count - 1, -1, iterations)
                                    : combine(s, s->vectors, 1, iterations));
}

const pith_krylov_method pith_gmres = {"GMRES", 2, .bases = 1, .begin = begin, iterate, end};
const pith_krylov_method pith_fgmres = {"Flexible GMRES", 1,           .bases = 2, .begin = begin,
                                        iterate_flexibly, end_flexibly};
