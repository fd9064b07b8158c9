/* Solving A x = b, for a matrix or for the caller's own operator. With no options, a solver looks at A, picks
 * a method and a preconditioner, and moves to sturdier ones if those fail or crawl.
 *
 * A solve makes the same choices, takes the same iterations and gives the same bits on every device and for
 * every thread count, if the caller's functions do. */
#ifndef PITH_SOLVER_H
#define PITH_SOLVER_H

#include <pith/sparse.h>

typedef struct pith_solver pith_solver;

typedef enum pith_method {
    PITH_AUTO_METHOD = 0,
    PITH_CG = 1,       /* A and the preconditioner must be Hermitian and definite */
    PITH_BICGSTAB = 2, /* any A; two products an iteration */
    PITH_GMRES = 3,    /* any A; one product an iteration, and a vector for each until it restarts */
    PITH_MINRES = 4,   /* A must be Hermitian, and the preconditioner definite too */
    PITH_FGMRES = 5,   /* GMRES for a preconditioner that varies, with twice the vectors */
    PITH_DIRECT = 6    /* PITH_LU, applied again to what rounding leaves of the residual */
} pith_method;

typedef enum pith_preconditioner {
    PITH_AUTO_PRECONDITIONER = 0,
    PITH_NO_PRECONDITIONER = 1,
    PITH_JACOBI = 2, /* this and the next two need a diagonal with no zeros */
    PITH_SGS = 3,    /* one symmetric Gauss-Seidel sweep, a colour at a time; it keeps a copy of the matrix */
    PITH_CHEBYSHEV = 4, /* a polynomial in A over its diagonal, for a Hermitian and definite A */
    PITH_ILU = 5,       /* incomplete LU factors, with A's pattern and order */
    PITH_IC = 6,        /* the same for a Hermitian and definite A, with pivots that are kept positive */
    PITH_AMG = 7,       /* a cycle of algebraic multigrid, by smoothed aggregation */
    PITH_LU = 8         /* complete factors, on the host */
} pith_preconditioner;

/* The `rtol` that leaves `atol` to decide alone. */
#define PITH_NO_RTOL 1e-300

/* Sets y from x, in order on `queue`, and need not wait. It must not change x, nor count on what y held. A
 * failure ends the solve with that status. A few more calls may follow the last iteration. */
typedef pith_status pith_apply_function(void *context, pith_queue *queue, pith_view *x, pith_view *y);

/* Zero in a field is its default. */
typedef struct pith_solver_options {
    pith_method method;
    pith_preconditioner preconditioner;
    double rtol; /* converged is |b - A x| <= rtol |b|, also with the rows scaled alike; by default 1e-8, or
                    1e-5 for floats */
    double atol; /* or |b - A x| <= atol */
    pith_index max_iterations; /* of all methods together; by default 10000 */
    int restart;               /* iterations of GMRES between restarts, up to 1000; by default 30 */

    /* The caller's own preconditioner, in place of the above: y is an approximation to A^-1 x, which but for
     * PITH_FGMRES is fixed and linear. */
    pith_apply_function *precondition;

    /* Called after each iteration, from 1, with the method's running estimate of |b - A x| / |b|. Returning
     * false ends the solve. It makes the host wait for the device every iteration. */
    bool (*monitor)(void *context, pith_index iteration, double residual);

    void *context; /* for those two */

    int degree; /* of PITH_CHEBYSHEV, by default 4, and of PITH_AMG's smoother, by default 2; at most 16 */

    /* For PITH_AMG. A node is `block_size` consecutive unknowns, such as a point's displacements; by default,
     * the most up to 6 whose rows have the same columns. `near_null` has A's type and rows, and up to 64
     * columns: vectors that A nearly annihilates, such as the rigid motions. By default each is 1 in one
     * unknown of every node. The solver keeps a reference to it. */
    int block_size;
    pith_view *near_null;
} pith_solver_options;

/* Sets up a method and a preconditioner for a square matrix, and waits. The solver keeps a reference to the
 * matrix. If its values change, solves use the new ones with the old preconditioner. `options` may be NULL;
 * their `context` must outlive the solver. */
PITH_API pith_status pith_solver_create(pith_queue *queue, pith_matrix *matrix,
                                        const pith_solver_options *options, pith_solver **solver);

/* Fits the preconditioner to the matrix's present values, and waits. It keeps what depends on the pattern,
 * and multigrid also its prolongators, so it costs less than a new solver. */
PITH_API pith_status pith_solver_refresh(pith_queue *queue, pith_solver *solver);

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
    double residual;    /* |b - A x| / |b| in the 2-norm, computed afresh from the x returned; 0 if b is */
    pith_method method; /* the last that was used, and its preconditioner; none if that is the caller's own */
    pith_preconditioner preconditioner;
    const char *reason; /* for those, in words; it lasts until the next call with the solver */
} pith_solver_result;

/* Improves x from the guess that it holds, and waits. The vectors have the matrix's type and size, and may
 * not overlap. If b is 0, so is x. Any stop but PITH_STOP_CONVERGED is PITH_ERROR_CONVERGENCE, with the
 * likely cause in the message, and in x the best iterate that was checked, which may be the guess. `result`
 * may be NULL. Solving again on the same queue allocates nothing, unless the solver moves to another method.
 * A solver serves one thread at a time. */
PITH_API pith_status pith_solver_solve(pith_queue *queue, pith_solver *solver, pith_view *b, pith_view *x,
                                       pith_solver_result *result);

/* The same for each column of b and x, which have rank 2 and any layout. `results` is NULL, or has one for
 * each. If some do not converge the others are still solved, and the message is about the first. */
PITH_API pith_status pith_solver_solve_many(pith_queue *queue, pith_solver *solver, pith_view *b,
                                            pith_view *x, pith_solver_result *results);

/* A `precondition` function whose context is another solver, which it runs from zero as far as that one's
 * options allow. Not converging is no failure. */
PITH_API pith_status pith_solver_apply(void *solver, pith_queue *queue, pith_view *r, pith_view *z);

/* z = M^-1 r for the solver's present preconditioner M alone, which is linear unless it is the caller's own.
 * The vectors are as for a solve. It need not wait. */
PITH_API pith_status pith_solver_precondition(pith_queue *queue, pith_solver *solver, pith_view *r,
                                              pith_view *z);

/* Frees the work space and drops the reference to the matrix. NULL is ignored. */
PITH_API void pith_solver_destroy(pith_solver *solver);

/* "converged", "max_iterations", "not_finite", "breakdown", "indefinite", "stagnated" or "monitor"; else
 * NULL. */
PITH_API const char *pith_stop_name(pith_stop stop);

/* "auto", "cg", "bicgstab", "gmres", "minres", "fgmres" or "direct"; else NULL. */
PITH_API const char *pith_method_name(pith_method method);

/* "auto", "none", "jacobi", "sgs", "chebyshev", "ilu", "ic", "amg" or "lu"; else NULL. */
PITH_API const char *pith_preconditioner_name(pith_preconditioner preconditioner);

/* ---- Solving without a matrix ---- */

typedef struct pith_operator {
    pith_type type;             /* PITH_F32, PITH_F64, PITH_CF32 or PITH_CF64 */
    pith_index size;            /* of the vectors */
    pith_apply_function *apply; /* y = A x */

    /* Optional: a matrix of that type and size, near A, from which to make a preconditioner. */
    pith_matrix *approximation;

    void *context; /* for `apply` */
} pith_operator;

/* As pith_solver_create, but the operator is first applied, and the set-up finished, at the first solve. The
 * struct is copied; its context must outlive the solver. */
PITH_API pith_status pith_solver_create_operator(pith_queue *queue, const pith_operator *a,
                                                 const pith_solver_options *options, pith_solver **solver);

#endif
