/* The inside of a solver, and what a Krylov method is made of. */
#ifndef PITH_SOLVER_KRYLOV_STATE_H
#define PITH_SOLVER_KRYLOV_STATE_H

#include "algorithms/operands.h"
#include "solver/create.h"
#include "solver/krylov/scalars.h"
#include "solver/precondition/preconditioner.h"

#include <pith/policy.h>

/* One element of the array of sums, as kernels take its parts. */
typedef struct pith_sum_views {
    pith_view *dot;    /* complex if the vectors are */
    pith_view *real;   /* of the dot */
    pith_view *factor; /* the dot, always complex */
    pith_view *squares;
    pith_view *all; /* as doubles */
} pith_sum_views;

/* A cycle starts with the residual in vectors[0], and its squares in the latest sums. */
typedef struct pith_krylov {
    const char *name;
    int vectors; /* besides a basis */
    bool has_basis;
    void (*begin)(pith_solver *s);
    void (*iterate)(pith_solver *s, pith_index k);
    void (*end)(pith_solver *s, pith_index iterations); /* optional */
} pith_krylov;

extern const pith_krylov pith_cg, pith_bicgstab, pith_gmres;

struct pith_solver {
    pith_operator a;
    pith_solver_options options; /* with the defaults filled in */
    const pith_krylov *method;
    pith_relaxation relaxation;
    pith_policy range;                   /* of the vectors */
    pith_distributed_range *distributed; /* or NULL */
    pith_reference kept;                 /* to what the operator or the distributed range needs */

    pith_view **vectors;
    pith_sum_views *sum;
    int vector_count, sum_count;
    pith_view *sums, *cycle, *rotations, *triangle;
    pith_view *seen_sums, *seen_cycle; /* where the host reads the latest sums and the cycle */

    /* During a solve. After a failure every step does nothing, so that a method reads as its formulas do.
     * With a distributed range, the steps go on until the host next looks, when all processes fail together.
     */
    pith_queue *queue;
    pith_view *x;
    pith_status status;
    bool monitored; /* by any process */
};

#define PITH_DO(s, call) \
    ((void)((s)->status = (s)->status ? (s)->status : pith_distributed_hold((s)->distributed, call)))

/* Launches one of the passes over the vectors, or one of the scalar steps. */
#define PITH_PASS(s, name, twin, ...) \
    PITH_DO(s, PITH_FOR_SCALAR((s)->a.type, name, twin)((s)->queue, (s)->range, __VA_ARGS__))
#define PITH_STEP(s, name, ...) PITH_DO(s, name((s)->queue, pith_range(0, 1), __VA_ARGS__))

/* ---- Steps that the methods share. `to` and `factor` are places in the array of sums ---- */

/* y = A x */
void pith_solver_apply(pith_solver *s, pith_view *x, pith_view *y);

bool pith_solver_is_preconditioned(const pith_solver *s);

/* Sets z = M^-1 r and returns it; with no preconditioner, returns r. */
pith_view *pith_solver_precondition(pith_solver *s, pith_view *r, pith_view *z);

/* x'y, and the squares of x. */
void pith_solver_dot(pith_solver *s, pith_index to, pith_view *x, pith_view *y);

/* w *= factor */
void pith_solver_scale(pith_solver *s, pith_view *w, pith_index factor);

/* w -= factor v, and its squares in the latest sums. */
void pith_solver_subtract(pith_solver *s, pith_view *w, pith_index factor, pith_view *v);

/* w -= factor v, then onto'w and the squares of w. */
void pith_solver_project(pith_solver *s, pith_index to, pith_view *w, pith_index factor, pith_view *v,
                         pith_view *onto);

#endif
