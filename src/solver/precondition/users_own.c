/* The function in the options; the identity if there is none. */
#include "solver/precondition/preconditioner.h"

pith_status pith_make_users_own(const pith_preconditioner_input *in, pith_solver_preconditioner *m)
{
    *m = (pith_solver_preconditioner){in->options->precondition, .context = in->options->context};
    return PITH_OK;
}
