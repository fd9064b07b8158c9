/* The minimal residual method, for a Hermitian A and a positive definite preconditioner. Three vectors take
 * turns at the last residuals of Lanczos's recurrence, and two at the last directions. */
#include "solver/krylov/krylov.h"
#include "solver/krylov/pass_kernels.h"
#include "solver/krylov/step_kernels.h"

enum { RESIDUALS = 3, V = RESIDUALS, Z, DIRECTIONS, VECTORS = DIRECTIONS + 2 };

static void step(pith_krylov *s, int which)
{
    PITH_STEP(s, pith_minres_step, which, s->cycle, s->sums);
}

/* Returns M^-1 r, whose product with r goes to the step. */
static pith_view *extend(pith_krylov *s, pith_view *r, int which)
{
    pith_view *z = pith_krylov_precondition(s, r, s->vectors[Z]);
    pith_krylov_dot(s, PITH_LATEST, r, z);
    step(s, which);
    return z;
}

static void begin(pith_krylov *s)
{
    pith_view **v = s->vectors, *z = extend(s, v[0], PITH_STEP_BEGIN);
    for (int k = RESIDUALS - 1; k < VECTORS; ++k)
        if (k != Z)
            PITH_DO(s, pith_vector_fill(s->queue, v[k], PITH_REAL(0)));
    PITH_PASS(s, pith_pass_minres_turn, , s->cycle, z, v[V], v[DIRECTIONS], v[DIRECTIONS + 1], s->x);
}

static void iterate(pith_krylov *s, pith_index k)
{
    pith_view **v = s->vectors, *next = v[(k + 1) % RESIDUALS];
    pith_krylov_apply(s, v[V], next);
    pith_krylov_project(s, PITH_LATEST, next, PITH_FACTOR, v[(k + 2) % RESIDUALS], v[V]);
    step(s, PITH_STEP_ALPHA);
    pith_krylov_subtract(s, next, PITH_FACTOR, v[k % RESIDUALS]);
    pith_view *z = extend(s, next, PITH_STEP_BETA);
    PITH_PASS(s, pith_pass_minres_turn, , s->cycle, z, v[V], v[DIRECTIONS + k % 2], v[DIRECTIONS + 1 - k % 2],
              s->x);
}

const pith_krylov_method pith_minres = {"MINRES", VECTORS, .begin = begin, .iterate = iterate};
