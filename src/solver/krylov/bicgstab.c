/* The stabilised biconjugate gradient method, preconditioned on the right. Half-way through an iteration, r
 * holds the vector that the textbooks call s. */
#include "solver/krylov/krylov.h"
#include "solver/krylov/pass_kernels.h"
#include "solver/krylov/step_kernels.h"

enum { R, FIRST_R, P, V, T, PRECONDITIONED_P, PRECONDITIONED_R, VECTORS };

static void step(pith_krylov *s, int which)
{
    PITH_STEP(s, pith_bicgstab_step, which, s->cycle, s->sums);
}

static void begin(pith_krylov *s)
{
    pith_view **v = s->vectors;
    /* A shadow without structure does not meet the same zero again. */
    if (s->breakdowns > 0)
        PITH_PASS(s, pith_pass_noise, , s->inner.first, s->breakdowns, v[FIRST_R]);
    else
        PITH_DO(s, pith_copy(s->queue, v[FIRST_R], v[R]));
    PITH_DO(s, pith_copy(s->queue, v[P], v[R]));
    pith_krylov_dot(s, PITH_LATEST, v[FIRST_R], v[R]);
    step(s, PITH_STEP_BEGIN);
}

static void iterate(pith_krylov *s, pith_index k)
{
    (void)k;
    pith_view **v = s->vectors, *direction = pith_krylov_precondition(s, v[P], v[PRECONDITIONED_P]);
    pith_krylov_apply(s, direction, v[V]);
    pith_krylov_dot(s, PITH_LATEST, v[FIRST_R], v[V]);
    step(s, PITH_STEP_ALPHA);
    pith_krylov_subtract(s, v[R], PITH_FACTOR, v[V]);

    pith_view *smoothing = pith_krylov_precondition(s, v[R], v[PRECONDITIONED_R]);
    pith_krylov_apply(s, smoothing, v[T]);
    pith_krylov_dot(s, PITH_LATEST, v[T], v[R]);
    step(s, PITH_STEP_OMEGA);
    PITH_PASS(s, pith_pass_bicgstab_move, , s->cycle, direction, smoothing, s->x);
    pith_krylov_project(s, PITH_LATEST, v[R], PITH_FACTOR, v[T], v[FIRST_R]);

    step(s, PITH_STEP_BETA);
    PITH_PASS(s, pith_pass_bicgstab_turn, , s->cycle, v[R], v[V], v[P]);
}

const pith_krylov_method pith_bicgstab = {"BiCGStab", VECTORS, .begin = begin, .iterate = iterate};
