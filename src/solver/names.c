#include <pith/solver.h>
#include <stddef.h>

#define NAME_IN(names, value) ((size_t)(value) < sizeof(names) / sizeof *(names) ? (names)[value] : NULL)

const char *pith_method_name(pith_method method)
{
    static const char *const names[] = {
        [PITH_AUTO_METHOD] = "auto", [PITH_CG] = "cg",         [PITH_BICGSTAB] = "bicgstab",
        [PITH_GMRES] = "gmres",      [PITH_MINRES] = "minres", [PITH_FGMRES] = "fgmres",
        [PITH_DIRECT] = "direct"};
    return NAME_IN(names, method);
}

const char *pith_preconditioner_name(pith_preconditioner preconditioner)
{
    static const char *const names[] = {[PITH_AUTO_PRECONDITIONER] = "auto",
                                        [PITH_NO_PRECONDITIONER] = "none",
                                        [PITH_JACOBI] = "jacobi",
                                        [PITH_SGS] = "sgs",
                                        [PITH_CHEBYSHEV] = "chebyshev",
                                        [PITH_ILU] = "ilu",
                                        [PITH_IC] = "ic",
                                        [PITH_AMG] = "amg",
                                        [PITH_LU] = "lu"};
    return NAME_IN(names, preconditioner);
}

const char *pith_stop_name(pith_stop stop)
{
    static const char *const names[] = {
        [PITH_STOP_CONVERGED] = "converged",   [PITH_STOP_MAX_ITERATIONS] = "max_iterations",
        [PITH_STOP_NOT_FINITE] = "not_finite", [PITH_STOP_BREAKDOWN] = "breakdown",
        [PITH_STOP_INDEFINITE] = "indefinite", [PITH_STOP_STAGNATED] = "stagnated",
        [PITH_STOP_MONITOR] = "monitor"};
    return NAME_IN(names, stop);
}
