/* What a Krylov method works with: an operator, a preconditioner, an inner product and its own storage. */
#ifndef PITH_SOLVER_KRYLOV_KRYLOV_H
#define PITH_SOLVER_KRYLOV_KRYLOV_H

#include "algorithms/operands.h"
#include "solver/krylov/scalars.h"
#include "solver/precondition/preconditioner.h"

/* One element of the array of sums, as kernels take its parts. */
typedef struct pith_sum_views {
    pith_view *dot;    /* `factor` if the vectors are complex, else `real` */
    pith_view *real;   /* of the dot */
    pith_view *factor; /* the dot, always complex */
    pith_view *squares;
} pith_sum_views;

typedef struct pith_krylov {
    pith_solver_operator a;
    pith_solver_preconditioner m;
    pith_solver_inner_product inner;

    pith_view **vectors;
    pith_sum_views *sum;
    int vector_count, sum_count;
    pith_view *sums, *cycle, *rotations, *triangle;

    /* During a solve. Once `status` is a failure every step does nothing, so a method reads as its formulas
     * do. */
    pith_queue *queue;
    pith_view *x;
    uint32_t breakdowns; /* of this method */
    pith_status status;
} pith_krylov;

/* Room for `vectors`, and for the least-squares problem of a basis of that length, in place of what was
 * there. */
pith_status pith_krylov_allocate(pith_krylov *s, pith_device *device, int vectors, int basis);
void pith_krylov_free(pith_krylov *s);

/* A cycle starts with the residual in vectors[0], and its squares in the latest sums. */
typedef struct pith_krylov_method {
    const char *name;
    int vectors;       /* besides a basis */
    int bases;         /* each with a vector for every iteration until it restarts */
    int longest_cycle; /* or 0 */
    void (*begin)(pith_krylov *s);
    void (*iterate)(pith_krylov *s, pith_index k);
    void (*end)(pith_krylov *s, pith_index iterations); /* optional */
} pith_krylov_method;

extern const pith_krylov_method pith_cg, pith_bicgstab, pith_gmres, pith_fgmres, pith_minres, pith_refinement;

static inline void pith_krylov_record(pith_krylov *s, pith_status status)
{
    s->status = status ? s->inner.defer(s->inner.context, status) : PITH_OK;
}

#define PITH_DO(s, call) ((s)->status ? (void)0 : pith_krylov_record(s, call))

/* Launches one of the passes over the vectors, or one of the scalar steps. */
#define PITH_PASS(s, name, twin, ...) \
    PITH_DO(s, PITH_FOR_SCALAR((s)->a.base.type, name, twin)((s)->queue, (s)->inner.range, __VA_ARGS__))
#define PITH_STEP(s, name, ...) PITH_DO(s, name((s)->queue, pith_range(0, 1), __VA_ARGS__))

/* ---- Steps that the methods share. `to` and `factor` are places in the array of sums ---- */

/* y = A x */
void pith_krylov_apply(pith_krylov *s, pith_view *x, pith_view *y);

/* Sets z = M^-1 r and returns it; with no preconditioner, returns r. */
pith_view *pith_krylov_precondition(pith_krylov *s, pith_view *r, pith_view *z);

/* x'y, and the squares of x. */
void pith_krylov_dot(pith_krylov *s, pith_index to, pith_view *x, pith_view *y);

/* w *= factor */
void pith_krylov_scale(pith_krylov *s, pith_view *w, pith_index factor);

/* w -= factor v, and its squares in the latest sums. */
void pith_krylov_subtract(pith_krylov *s, pith_view *w, pith_index factor, pith_view *v);

/* w -= factor v, then onto'w and the squares of w. */
void pith_krylov_project(pith_krylov *s, pith_index to, pith_view *w, pith_index factor, pith_view *v,
                         pith_view *onto);

#endif
