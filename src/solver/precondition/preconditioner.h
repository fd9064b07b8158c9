/* What a solver knows of its preconditioner M. Each kind is a file that defines one of the makers below, and
 * a row of the table in ladder.c. */
#ifndef PITH_SOLVER_PRECONDITION_PRECONDITIONER_H
#define PITH_SOLVER_PRECONDITION_PRECONDITIONER_H

#include "solver/system/inner_product.h"
#include "solver/system/operator.h"

/* What a preconditioner is made from. All but the queue outlive it. */
typedef struct pith_preconditioner_input {
    pith_queue *queue;
    const pith_solver_operator *a;
    const pith_solver_inner_product *inner;
    const pith_solver_options *options;
    double most_operations; /* that complete factors may take, or 0 for any number */
} pith_preconditioner_input;

typedef struct pith_solver_preconditioner {
    pith_apply_function *apply;     /* z = M^-1 r; NULL if M is the identity */
    void (*release)(void *context); /* optional */
    void *context;
    pith_view *diagonal; /* optional: M is just this, so a method may divide by it within another pass */

    /* Optional: fits M to new values of A, sooner than it could be made anew. */
    pith_status (*refresh)(void *context, const pith_preconditioner_input *in);
} pith_solver_preconditioner;

/* Fills in a zeroed *m, which the caller drops whatever the status. PITH_ERROR_ARGUMENT says that it does not
 * suit A. */
typedef pith_status pith_preconditioner_maker(const pith_preconditioner_input *in,
                                              pith_solver_preconditioner *m);

pith_preconditioner_maker pith_make_users_own, pith_make_jacobi, pith_make_gauss_seidel, pith_make_chebyshev,
    pith_make_ilu, pith_make_ic, pith_make_multigrid, pith_make_lu;

/* Has the first process make one from all the rows that A has on several. */
pith_status pith_make_gathered(pith_preconditioner_maker *make, const pith_preconditioner_input *in,
                               pith_solver_preconditioner *m);

/* A `refresh` for a matrix whose values never change. */
static inline pith_status pith_keep_as_it_is(void *context, const pith_preconditioner_input *in)
{
    (void)context, (void)in;
    return PITH_OK;
}

static inline void pith_solver_preconditioner_drop(pith_solver_preconditioner *m)
{
    if (m->release)
        m->release(m->context);
}

#endif
