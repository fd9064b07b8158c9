#include "solver/krylov/pass_kernels.h"
#include "solver/krylov/krylov.h"

void pith_solver_apply(pith_solver *s, pith_view *x, pith_view *y)
{
    PITH_DO(s, s->a.apply(s->a.context, s->queue, x, y));
}

bool pith_solver_is_preconditioned(const pith_solver *s)
{
    return s->options.precondition || s->options.preconditioner != PITH_NO_PRECONDITIONER;
}

pith_view *pith_solver_precondition(pith_solver *s, pith_view *r, pith_view *z)
{
    if (!pith_solver_is_preconditioned(s))
        return r;
    PITH_DO(s, s->options.precondition ? s->options.precondition(s->options.context, s->queue, r, z)
                                       : pith_relaxation_apply(s->queue, &s->relaxation, r, z));
    return z;
}

void pith_solver_dot(pith_solver *s, pith_index to, pith_view *x, pith_view *y)
{
    PITH_PASS(s, pith_pass_dot, _into, s->sum[to].dot, s->sum[to].squares, x, y);
}

void pith_solver_scale(pith_solver *s, pith_view *w, pith_index factor)
{
    PITH_PASS(s, pith_pass_scale, , s->sum[factor].factor, w);
}

void pith_solver_subtract(pith_solver *s, pith_view *w, pith_index factor, pith_view *v)
{
    PITH_PASS(s, pith_pass_subtract, _into, s->sum[PITH_LATEST].squares, s->sum[factor].factor, v, w);
}

void pith_solver_project(pith_solver *s, pith_index to, pith_view *w, pith_index factor, pith_view *v,
                         pith_view *onto)
{
    PITH_PASS(s, pith_pass_project, _into, s->sum[to].dot, s->sum[to].squares, s->sum[factor].factor, v, w,
              onto);
}
