/* The inside of a solver. Each function here gives the same status to all who take part in it. */
#ifndef PITH_SOLVER_SOLVER_H
#define PITH_SOLVER_SOLVER_H

#include "solver/krylov/krylov.h"
#include "solver/system/scaled.h"

#include <float.h>

/* What a few products tell of A. The facts are those of the whole matrix, whoever holds its rows. */
typedef struct pith_survey {
    pith_index rows, positive, negative; /* the last two count the diagonal's signs */
    bool is_hermitian;                   /* to within rounding */
    double row_size;                     /* a power of two, typical of the rows */
    double fingerprint;                  /* it changes with A's values */
} pith_survey;

/* One way to solve. `patience` is the iterations in which it must gain two digits, or 0 for any number. */
typedef struct pith_rung {
    pith_method method;
    pith_preconditioner preconditioner;
    pith_index patience;
    double most_operations; /* of LU factors, or 0 for any number */
} pith_rung;

enum { PITH_MOST_RUNGS = 8, PITH_REASON_BYTES = 512 };

struct pith_solver {
    pith_solver_options options; /* with the defaults filled in, but for the method and the preconditioner */
    pith_scaled scaled;
    pith_krylov krylov;

    bool is_surveyed;
    pith_survey survey;
    pith_view *row_sizes;

    pith_rung ladder[PITH_MOST_RUNGS]; /* from the fastest to the sturdiest */
    int rung_count, rung;
    const pith_krylov_method *method; /* the rung's, or NULL if it has not been set up */
    char reason[PITH_REASON_BYTES];

    pith_view *best;       /* iterate so far */
    pith_view *seen_cycle; /* where the host reads the cycle */
    bool monitored;        /* by any who take part in this solve */
};

static inline pith_status pith_solver_agree(pith_solver *solver, pith_status status, bool *flag)
{
    const pith_solver_inner_product *inner = &solver->krylov.inner;
    const pith_status agreed = inner->agree(inner->context, status, flag);
    return agreed ? agreed : status;
}

static inline double pith_solver_epsilon(const pith_solver *solver)
{
    return pith_real_type(solver->krylov.a.base.type) == PITH_F32 ? FLT_EPSILON : DBL_EPSILON;
}

/* The nearest power of two below, within the range of the vectors' type. */
double pith_solver_unit(const pith_solver *solver, double size);

/* survey.c: sets the survey and the rows' sizes. It uses the method's vectors. */
pith_status pith_solver_survey(pith_queue *queue, pith_solver *solver);

/* What becomes of a preconditioner that is already there, if it is the one wanted. */
typedef enum pith_reuse { PITH_MAKE_ANEW, PITH_REFRESH, PITH_KEEP_AS_IT_IS } pith_reuse;

/* ladder.c: surveys A, lists the rungs, and sets up the first that suits it. An operator is not surveyed
 * until `is_surveyed` is set. */
pith_status pith_solver_start_over(pith_queue *queue, pith_solver *solver, pith_reuse reuse);

/* Sets up the next rung that suits A, since this one has come to `stop`. Without one, `method` becomes NULL.
 */
pith_status pith_solver_climb(pith_queue *queue, pith_solver *solver, pith_stop stop);

/* create.c: as pith_solver_create_operator. It takes over `a` and `inner` whatever the status. */
pith_status pith_solver_create_from(pith_queue *queue, pith_solver_operator a,
                                    pith_solver_inner_product inner, const pith_solver_options *options,
                                    pith_solver **solver);

/* Allocates for a method, or if that is NULL for a survey. */
pith_status pith_solver_make_room(pith_queue *queue, pith_solver *solver, const pith_krylov_method *method);

#endif
