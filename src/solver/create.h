/* A solver, and making one from any operator and inner product. */
#ifndef PITH_SOLVER_CREATE_H
#define PITH_SOLVER_CREATE_H

#include "solver/krylov/krylov.h"

struct pith_solver {
    pith_solver_options options; /* with the defaults filled in */
    const pith_krylov_method *method;
    pith_krylov krylov;
    pith_view *seen_sums, *seen_cycle; /* where the host reads the latest sums and the cycle */
    bool monitored;                    /* by any who take part in this solve */
};

/* As pith_solver_create_operator, and with no agreement. It takes over `a` and `inner` whatever the status.
 */
pith_status pith_solver_create_from(pith_queue *queue, pith_solver_operator a,
                                    pith_solver_inner_product inner, const pith_solver_options *options,
                                    pith_solver **solver);

#endif
