/* What a solver knows of its preconditioner M. Each kind is a file that defines one of the makers below, and
 * a row of the table in preconditioner.c. */
#ifndef PITH_SOLVER_PRECONDITION_PRECONDITIONER_H
#define PITH_SOLVER_PRECONDITION_PRECONDITIONER_H

#include "solver/system/inner_product.h"
#include "solver/system/operator.h"

typedef struct pith_solver_preconditioner {
    pith_apply_function *apply;     /* z = M^-1 r; NULL if M is the identity */
    void (*release)(void *context); /* optional */
    void *context;
    pith_view *diagonal; /* optional: M is just this, so a method may divide by it within another pass */
} pith_solver_preconditioner;

/* What a preconditioner is made from. All but the queue outlive it. */
typedef struct pith_preconditioner_input {
    pith_queue *queue;
    const pith_solver_operator *a;
    const pith_solver_inner_product *inner;
    const pith_solver_options *options;
} pith_preconditioner_input;

/* Fills in a zeroed *m, which the caller drops whatever the status. */
typedef pith_status pith_preconditioner_maker(const pith_preconditioner_input *in,
                                              pith_solver_preconditioner *m);

pith_preconditioner_maker pith_make_jacobi, pith_make_gauss_seidel, pith_make_users_own;

/* Refuses options that name no preconditioner, or one that this operator cannot have. */
pith_status pith_check_preconditioner(const pith_solver_options *options, const pith_solver_operator *a);

/* Makes the one that checked options ask for. */
pith_preconditioner_maker pith_make_preconditioner;

static inline void pith_solver_preconditioner_drop(pith_solver_preconditioner *m)
{
    if (m->release)
        m->release(m->context);
}

#endif
