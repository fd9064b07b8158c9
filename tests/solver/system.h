/* Linear systems with a known solution, and an independent measure of a solver's answer. */
#ifndef TESTS_SOLVER_SYSTEM_H
#define TESTS_SOLVER_SYSTEM_H

#include "support.h"

#define FOR_METHODS(method) for (pith_method method = PITH_CG; (method) <= PITH_FGMRES; ++(method))

/* A method by itself. */
#define PLAIN(method) method, .preconditioner = PITH_NO_PRECONDITIONER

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

/* A real matrix on the test's device, from triplets, with a random b. */
typedef struct triplets {
    int32_t *rows, *columns;
    double *values;
    pith_index count;
} triplets;

triplets room_for_triplets(pith_index count);
void add_triplet(triplets *to, int row, int column, double value);
linear_system assembled_system(pith_index n, triplets given);

/* Diffusion on a square of cells, whose coefficient is `contrast` on a chequerboard of blocks and 1
 * elsewhere, times `stretch` along the rows. `shift` is added to the diagonal, and unless `is_held` the edges
 * are free. */
typedef struct diffusion {
    int side;
    bool is_held;
    double contrast, stretch, shift;
} diffusion;

linear_system diffusion_system(diffusion d);

void release_system(linear_system *s);

/* Makes a solver, requires that status of a solve, and destroys it. */
pith_solver_result solve_system(const linear_system *s, pith_solver_options options, pith_status status);

/* |b - A x| / |b|, computed on the host. */
double residual_of(const linear_system *s);

#endif
