/* What other relaxations share with Jacobi's. */
#ifndef PITH_SOLVER_PRECONDITION_JACOBI_H
#define PITH_SOLVER_PRECONDITION_JACOBI_H

#include "solver/precondition/preconditioner.h"

/* A new vector of A's diagonal. Refuses a zero in it, with the `name` of the method that would divide by it.
 */
pith_status pith_nonzero_diagonal(const pith_preconditioner_input *in, const char *name,
                                  pith_view **diagonal);

#endif
