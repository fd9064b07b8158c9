/* Linear systems with a known solution, and an independent measure of a solver's answer. */
#ifndef TESTS_SOLVER_SYSTEM_H
#define TESTS_SOLVER_SYSTEM_H

#include "support.h"

#define FOR_METHODS(method) for (pith_method method = PITH_CG; (method) <= PITH_GMRES; ++(method))

/* A x = b on a device, where x starts at zero. */
typedef struct linear_system {
    pith_queue *queue;
    pith_matrix *a;
    pith_view *b, *x;
} linear_system;

/* A five-point grid with an uneven diagonal, dominant and positive. It is Hermitian if `drift` is 0, and has
 * imaginary parts if the type does. */
linear_system grid_system(pith_queue *queue, pith_type type, int side, double drift);

/* A real matrix of order n from its rows in full, on the test's device. */
linear_system dense_system(int n, const double *rows, const double *b);

void release_system(linear_system *s);

/* Makes a solver, requires that status of a solve, and destroys it. */
pith_solver_result solve_system(const linear_system *s, pith_solver_options options, pith_status status);

/* |b - A x| / |b|, computed on the host. */
double residual_of(const linear_system *s);

#endif
