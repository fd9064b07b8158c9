/* Preconditioned conjugate gradients. */
#include "solver/krylov/krylov.h"
#include "solver/krylov/pass_kernels.h"
#include "solver/krylov/step_kernels.h"

enum { R, Z, P, Q, VECTORS };

static void step(pith_krylov *s, int which)
{
    PITH_STEP(s, pith_cg_step, which, s->m.apply != NULL, s->cycle, s->sums);
}

static void begin(pith_krylov *s)
{
    pith_view **v = s->vectors, *z = pith_krylov_precondition(s, v[R], v[Z]);
    pith_krylov_dot(s, PITH_LATEST, v[R], z);
    step(s, PITH_STEP_BEGIN);
    PITH_DO(s, pith_copy(s->queue, v[P], z));
}

/* r -= alpha q, then r'z and r'r. Returns z = M^-1 r. */
static pith_view *update_residual(pith_krylov *s)
{
    pith_view **v = s->vectors;
    if (s->m.diagonal) {
        const pith_sum_views *to = &s->sum[PITH_LATEST];
        PITH_PASS(s, pith_pass_cg_jacobi, _into, to->real, to->squares, s->cycle, s->m.diagonal, v[Q], v[Z]);
        return v[Z];
    }
    pith_krylov_subtract(s, v[R], PITH_FACTOR, v[Q]);
    pith_view *z = pith_krylov_precondition(s, v[R], v[Z]);
    if (z != v[R])
        pith_krylov_dot(s, PITH_LATEST, v[R], z);
    return z;
}

static void iterate(pith_krylov *s, pith_index k)
{
    (void)k;
    pith_view **v = s->vectors;
    pith_krylov_apply(s, v[P], v[Q]);
    pith_krylov_dot(s, PITH_LATEST, v[P], v[Q]);
    step(s, PITH_STEP_ALPHA);
    pith_view *z = update_residual(s);
    step(s, PITH_STEP_BETA);
    PITH_PASS(s, pith_pass_cg_turn, , s->cycle, z, v[P], s->x);
}

const pith_krylov_method pith_cg = {"CG", VECTORS, .begin = begin, .iterate = iterate};
