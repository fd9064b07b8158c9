/* Calls that are made of solves. */
#include "solver/solver.h"
#include "sparse/algebra/algebra.h"

#include <pith/copy.h>
#include <stdio.h>

pith_status pith_solver_apply(void *solver, pith_queue *queue, pith_view *r, pith_view *z)
{
    if (!solver)
        return pith_refuse_null("solver");
    PITH_TRY(pith_check_recordable(__func__, queue));
    PITH_TRY(pith_solver_agree(solver, pith_vector_fill(queue, z, PITH_REAL(0)), NULL));
    const pith_status status = pith_solver_solve(queue, solver, r, z, NULL);
    return status == PITH_ERROR_CONVERGENCE ? PITH_OK : status;
}

static pith_status begin(const char *call, pith_queue *queue, const pith_operator *a, const pith_view *b,
                         const pith_view *x, pith_workspace *room)
{
    if (!queue)
        return pith_refuse("%s: queue is NULL", call);
    PITH_TRY(pith_check_recordable(call, queue));
    PITH_TRY(pith_check_columns(call, "b", b, a->type, a->size, -1));
    PITH_TRY(pith_check_columns(call, "x", x, a->type, a->size, b->info.shape.extent[1]));
    if (pith_views_overlap(b, x))
        return pith_refuse("%s: b and x overlap", call);
    return pith_workspace_begin(queue, PITH_NEEDS({a->type, a->size}, {a->type, a->size}), room);
}

static pith_status move_column(pith_queue *queue, pith_view *all, pith_index k, pith_view *vector,
                               bool stores)
{
    PITH_SCOPED(pith_view) *column = NULL;
    PITH_TRY(pith_view_slice(all, PITH_SLICES(pith_all(), pith_at(k)), &column));
    return stores ? pith_copy(queue, column, vector) : pith_copy(queue, vector, column);
}

pith_status pith_solver_solve_many(pith_queue *queue, pith_solver *solver, pith_view *b, pith_view *x,
                                   pith_solver_result *results)
{
    if (!solver)
        return pith_refuse_null("solver");
    PITH_SCOPED(pith_workspace) room = {0};
    PITH_TRY(pith_solver_agree(solver, begin(__func__, queue, &solver->krylov.a.base, b, x, &room), NULL));
    char first_failure[PITH_REASON_BYTES] = "";
    for (pith_index k = 0; k < b->info.shape.extent[1]; ++k) {
        PITH_TRY(pith_solver_agree(solver, move_column(queue, b, k, &room.view[0], false), NULL));
        PITH_TRY(pith_solver_agree(solver, move_column(queue, x, k, &room.view[1], false), NULL));
        const pith_status status =
            pith_solver_solve(queue, solver, &room.view[0], &room.view[1], results ? &results[k] : NULL);
        if (status && status != PITH_ERROR_CONVERGENCE)
            return status;
        if (status && !*first_failure)
            snprintf(first_failure, sizeof first_failure, "right-hand side %ld: %s", k, pith_error_message());
        PITH_TRY(pith_solver_agree(solver, move_column(queue, x, k, &room.view[1], true), NULL));
    }
    PITH_TRY(pith_solver_agree(solver, pith_queue_fence(queue), NULL));
    return *first_failure ? pith_fail(PITH_ERROR_CONVERGENCE, "%s", first_failure) : PITH_OK;
}
