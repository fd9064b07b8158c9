/* Krylov solvers for A x = b, on a matrix or on the caller's own operator.
 *
 * A solve takes the same iterations and gives the same bits on every device and for every thread count, if
 * the caller's functions do. */
#ifndef PITH_SOLVER_H
#define PITH_SOLVER_H

#include <pith/sparse.h>

typedef struct pith_solver pith_solver;

typedef enum pith_method {
    PITH_CG = 0,       /* A and the preconditioner must be Hermitian and positive definite */
    PITH_BICGSTAB = 1, /* any A; two products an iteration */
    PITH_GMRES = 2     /* any A; one product an iteration, and a vector for each until it restarts */
} pith_method;

/* Each but the first needs a diagonal with no zeros. */
typedef enum pith_preconditioner {
    PITH_NO_PRECONDITIONER = 0,
    PITH_JACOBI = 1,
    PITH_SGS = 2 /* one symmetric Gauss-Seidel sweep, a colour at a time; it keeps a copy of the matrix */
} pith_preconditioner;

/* Sets y from x, in order on `queue`, and need not wait. It must not change x, nor count on what y held. A
 * failure ends the solve with that status. A few more calls may follow the last iteration. */
typedef pith_status pith_apply_function(void *context, pith_queue *queue, pith_view *x, pith_view *y);

/* Zero in a field is its default. */
typedef struct pith_solver_options {
    pith_method method;
    pith_preconditioner preconditioner;
    double rtol;               /* converged is |b - A x| <= rtol |b|; by default 1e-8, or 1e-5 for floats */
    double atol;               /* or |b - A x| <= atol */
    pith_index max_iterations; /* by default 10000 */
    int restart;               /* iterations of GMRES between restarts, up to 1000; by default 30 */

    /* The caller's own preconditioner, in place of the above: y is a fixed linear approximation to A^-1 x. */
    pith_apply_function *precondition;

    /* Called after each iteration, from 1, with the method's running estimate of |b - A x| / |b|. Returning
     * false ends the solve. It makes the host wait for the device every iteration. */
    bool (*monitor)(void *context, pith_index iteration, double residual);

    void *context; /* for those two */
} pith_solver_options;

/* Sets up the preconditioner and all the work space for a square matrix, and waits. The solver keeps a
 * reference to the matrix. If its values change, solves use the new ones with the old preconditioner.
 * `options` may be NULL; their `context` must outlive the solver. */
PITH_API pith_status pith_solver_create(pith_queue *queue, pith_matrix *matrix,
                                        const pith_solver_options *options, pith_solver **solver);

/* Why a solve ended. Later releases may add values. */
typedef enum pith_stop {
    PITH_STOP_CONVERGED = 1,
    PITH_STOP_MAX_ITERATIONS = 2,
    PITH_STOP_NOT_FINITE = 3, /* a NaN or an infinity was given, or arose */
    PITH_STOP_BREAKDOWN = 4,  /* the method had to divide by zero, as it may for a singular A */
    PITH_STOP_INDEFINITE = 5, /* CG found A or the preconditioner not positive definite */
    PITH_STOP_STAGNATED = 6,  /* the true residual no longer falls */
    PITH_STOP_MONITOR = 7     /* the monitor returned false */
} pith_stop;

typedef struct pith_solver_result {
    pith_stop stop; /* 0 if the call failed for another reason */
    pith_index iterations;
    double residual; /* |b - A x| / |b| in the 2-norm, computed afresh from the x returned; 0 if b is */
} pith_solver_result;

/* Improves x from the guess that it holds, and waits. The vectors have the matrix's type and size, and may
 * not overlap. If b is 0, so is x. Any stop but PITH_STOP_CONVERGED is PITH_ERROR_CONVERGENCE, with the last
 * iterate in x. `result` may be NULL. Solving again on the same queue allocates nothing. A solver serves one
 * thread at a time. */
PITH_API pith_status pith_solver_solve(pith_queue *queue, pith_solver *solver, pith_view *b, pith_view *x,
                                       pith_solver_result *result);

/* Frees the work space and drops the reference to the matrix. NULL is ignored. */
PITH_API void pith_solver_destroy(pith_solver *solver);

/* "converged", "max_iterations", "not_finite", "breakdown", "indefinite", "stagnated" or "monitor"; else
 * NULL. */
PITH_API const char *pith_stop_name(pith_stop stop);

/* ---- Solving without a matrix ---- */

typedef struct pith_operator {
    pith_type type;             /* PITH_F32, PITH_F64, PITH_CF32 or PITH_CF64 */
    pith_index size;            /* of the vectors */
    pith_apply_function *apply; /* y = A x */

    /* Optional: a matrix of that type and size, near A, from which to make PITH_JACOBI or PITH_SGS. */
    pith_matrix *approximation;

    void *context; /* for `apply` */
} pith_operator;

/* As pith_solver_create. The struct is copied; its context must outlive the solver. */
PITH_API pith_status pith_solver_create_operator(pith_queue *queue, const pith_operator *a,
                                                 const pith_solver_options *options, pith_solver **solver);

#endif
