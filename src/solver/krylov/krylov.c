#include "solver/krylov/krylov.h"

#include "solver/krylov/pass_kernels.h"

void pith_krylov_apply(pith_krylov *s, pith_view *x, pith_view *y)
{
    PITH_DO(s, s->a.base.apply(s->a.base.context, s->queue, x, y));
}

pith_view *pith_krylov_precondition(pith_krylov *s, pith_view *r, pith_view *z)
{
    if (!s->m.apply)
        return r;
    PITH_DO(s, s->m.apply(s->m.context, s->queue, r, z));
    return z;
}

void pith_krylov_dot(pith_krylov *s, pith_index to, pith_view *x, pith_view *y)
{
    PITH_PASS(s, pith_pass_dot, _into, s->sum[to].dot, s->sum[to].squares, x, y);
}

void pith_krylov_scale(pith_krylov *s, pith_view *w, pith_index factor)
{
    PITH_PASS(s, pith_pass_scale, , s->sum[factor].factor, w);
}

void pith_krylov_subtract(pith_krylov *s, pith_view *w, pith_index factor, pith_view *v)
{
    PITH_PASS(s, pith_pass_subtract, _into, s->sum[PITH_LATEST].squares, s->sum[factor].factor, v, w);
}

void pith_krylov_project(pith_krylov *s, pith_index to, pith_view *w, pith_index factor, pith_view *v,
                         pith_view *onto)
{
    PITH_PASS(s, pith_pass_project, _into, s->sum[to].dot, s->sum[to].squares, s->sum[factor].factor, v, w,
              onto);
}
