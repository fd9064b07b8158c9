#include "solver/precondition/preconditioner.h"

#include "runtime/core/status.h"

static pith_preconditioner_maker *const makers[] = {
    [PITH_NO_PRECONDITIONER] = pith_make_users_own,
    [PITH_JACOBI] = pith_make_jacobi,
    [PITH_SGS] = pith_make_gauss_seidel,
};

pith_status pith_check_preconditioner(const pith_solver_options *options, const pith_solver_operator *a)
{
    if ((size_t)options->preconditioner >= sizeof makers / sizeof *makers)
        return pith_refuse("%d is not a pith_preconditioner", (int)options->preconditioner);
    if (options->preconditioner && options->precondition)
        return pith_refuse("give a preconditioner or a precondition function, not both");
    if (options->preconditioner && !a->block)
        return pith_refuse("Jacobi and Gauss-Seidel need a matrix, but the operator's approximation is NULL");
    return PITH_OK;
}

pith_status pith_make_preconditioner(const pith_preconditioner_input *in, pith_solver_preconditioner *m)
{
    return makers[in->options->preconditioner](in, m);
}
