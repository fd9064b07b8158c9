/* Choosing how to solve. The choice is a ladder of methods and preconditioners, which depends on the options
 * and on A alone. A solver starts on the first rung, and climbs when one does not suit A, fails or crawls. */
#include "solver/solver.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

/* Up to these many rows, complete factors come first: for any matrix, and for one that is not Hermitian with
 * a diagonal of one sign, if they are cheap. */
enum { SMALL = 4000, MODERATE = 500000, REFINEMENTS = 5 };
#define CHEAP_PER_ROW 4e4 /* operations */
#define BEARABLE 1e12     /* operations, when all else has failed */

static const pith_krylov_method *const methods[] = {
    [PITH_CG] = &pith_cg,         [PITH_BICGSTAB] = &pith_bicgstab, [PITH_GMRES] = &pith_gmres,
    [PITH_MINRES] = &pith_minres, [PITH_FGMRES] = &pith_fgmres,     [PITH_DIRECT] = &pith_refinement};

static pith_preconditioner_maker *const makers[] = {[PITH_NO_PRECONDITIONER] = pith_make_users_own,
                                                    [PITH_JACOBI] = pith_make_jacobi,
                                                    [PITH_SGS] = pith_make_gauss_seidel,
                                                    [PITH_CHEBYSHEV] = pith_make_chebyshev,
                                                    [PITH_ILU] = pith_make_ilu,
                                                    [PITH_IC] = pith_make_ic,
                                                    [PITH_AMG] = pith_make_multigrid,
                                                    [PITH_LU] = pith_make_lu};

static __attribute__((format(printf, 2, 3))) void explain(pith_solver *solver, const char *format, ...)
{
    const size_t used = strlen(solver->reason);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(solver->reason + used, sizeof solver->reason - used, format, arguments);
    va_end(arguments);
}

/* ---- Listing the rungs ---- */

static void add_rung(pith_solver *solver, pith_rung rung)
{
    for (const pith_rung *each = solver->ladder; each < solver->ladder + solver->rung_count; ++each)
        if (each->method == rung.method && each->preconditioner == rung.preconditioner &&
            each->most_operations >= rung.most_operations)
            return;
    solver->ladder[solver->rung_count++] = rung;
}

/* The caller's choices replace these. How fast another preconditioner should gain is not known. */
static void offer(pith_solver *solver, pith_method method, pith_preconditioner preconditioner,
                  pith_index patience)
{
    const pith_solver_options *o = &solver->options;
    const pith_preconditioner own = o->precondition ? PITH_NO_PRECONDITIONER : o->preconditioner;
    add_rung(solver, (pith_rung){o->method ? o->method : method, own ? own : preconditioner,
                                 .patience = own ? 0 : patience});
}

/* One process must hold all of A to factor it as a whole. */
static bool may_factor(const pith_solver *solver)
{
    return solver->krylov.inner.ranks <= 1 || solver->survey.rows <= MODERATE;
}

static void offer_direct(pith_solver *solver, double most_operations)
{
    const pith_solver_options *o = &solver->options;
    const bool is_free = !o->method && !o->preconditioner && !o->precondition;
    if (is_free && solver->scaled.given.is_matrix && may_factor(solver))
        add_rung(solver, (pith_rung){PITH_DIRECT, PITH_LU, REFINEMENTS, most_operations});
}

static void list_rungs(pith_solver *solver, bool has_one_sign)
{
    const pith_survey *a = &solver->survey;
    const pith_solver_options *o = &solver->options;
    const pith_solver_operator *given = &solver->scaled.given;
    /* An approximation on several processes has only their own blocks, so what is made from it would depend
     * on the partition. */
    const bool is_whole = given->rows || (given->block && !solver->krylov.inner.communicates);
    const bool varies = o->precondition == pith_solver_apply;
    const bool needs_symmetry = o->method == PITH_CG || o->method == PITH_MINRES;
    const bool suits_cg = a->is_hermitian && (has_one_sign || !given->block) && !varies;
    const bool has_diagonal = given->block && a->positive + a->negative == a->rows;
    const pith_method general = varies ? PITH_FGMRES : PITH_GMRES;
    const pith_preconditioner definite = has_one_sign ? PITH_JACOBI : PITH_NO_PRECONDITIONER;
    const double cheap = a->rows <= SMALL ? BEARABLE : CHEAP_PER_ROW * (double)a->rows;

    solver->rung_count = 0;
    if (o->method == PITH_DIRECT) {
        offer(solver, PITH_DIRECT, PITH_LU, 0);
        return;
    }
    if (a->rows <= (suits_cg ? SMALL : MODERATE))
        offer_direct(solver, cheap);
    if (is_whole && has_one_sign)
        offer(solver, suits_cg ? PITH_CG : general, PITH_AMG, suits_cg ? 300 : 90);
    else if (suits_cg)
        offer(solver, PITH_CG, definite, 0);
    if (a->rows <= MODERATE)
        offer_direct(solver, cheap);
    if (is_whole && (has_one_sign || !needs_symmetry) && (o->preconditioner || may_factor(solver)))
        offer(solver, varies ? general : PITH_BICGSTAB, needs_symmetry ? PITH_IC : PITH_ILU, 1000);
    offer_direct(solver, BEARABLE);
    if (a->is_hermitian && !varies)
        offer(solver, PITH_MINRES, definite, 0);
    offer(solver, general, has_diagonal && !needs_symmetry ? PITH_JACOBI : definite, 0);
    solver->ladder[solver->rung_count - 1].patience = 0;
}

/* ---- Setting one up ---- */

/* Factors that the caller names are those of each process's own block. */
static pith_status make(pith_preconditioner kind, const pith_preconditioner_input *in,
                        pith_solver_preconditioner *m)
{
    const bool is_whole = (kind == PITH_ILU || kind == PITH_IC || kind == PITH_LU) &&
                          (!in->options->preconditioner || in->options->method == PITH_DIRECT);
    return is_whole && in->a->rows ? pith_make_gathered(makers[kind], in, m) : makers[kind](in, m);
}

static pith_status set_up(pith_queue *queue, pith_solver *solver, pith_preconditioner kept, bool may_refresh)
{
    pith_krylov *s = &solver->krylov;
    const pith_rung *rung = &solver->ladder[solver->rung];
    const pith_preconditioner_input in = {queue, &s->a, &s->inner, &solver->options, rung->most_operations};
    const bool is_kept = kept == rung->preconditioner && (!may_refresh || s->m.refresh);
    solver->method = NULL;
    if (!is_kept) {
        pith_solver_preconditioner_drop(&s->m);
        s->m = (pith_solver_preconditioner){0};
    }
    const pith_status made = !is_kept      ? make(rung->preconditioner, &in, &s->m)
                             : may_refresh ? s->m.refresh(s->m.context, &in)
                                           : PITH_OK;
    PITH_TRY(pith_solver_agree(solver, made, NULL));
    PITH_TRY(pith_solver_make_room(queue, solver, methods[rung->method]));
    solver->method = methods[rung->method];
    return PITH_OK;
}

/* From the present rung on. A refusal says that a preconditioner does not suit A, which is final only if the
 * caller has asked for it. */
static pith_status find_footing(pith_queue *queue, pith_solver *solver, pith_preconditioner kept,
                                bool may_refresh)
{
    for (; solver->rung < solver->rung_count; ++solver->rung, kept = PITH_AUTO_PRECONDITIONER) {
        const pith_status status = set_up(queue, solver, kept, may_refresh);
        if (status != PITH_ERROR_ARGUMENT || solver->options.preconditioner ||
            solver->options.method == PITH_DIRECT)
            return status;
        explain(solver, "; not %s, as %s",
                pith_preconditioner_name(solver->ladder[solver->rung].preconditioner), pith_error_message());
    }
    return PITH_OK;
}

static pith_preconditioner present(const pith_solver *solver)
{
    return solver->method ? solver->ladder[solver->rung].preconditioner : PITH_AUTO_PRECONDITIONER;
}

/* Only a matrix is scaled, and only if the preconditioner is made from it. */
static pith_status choose_factor(pith_queue *queue, pith_solver *solver)
{
    const pith_survey *a = &solver->survey;
    pith_scaled *scaled = &solver->scaled;
    const bool is_extreme = abs(ilogb(a->row_size)) > (pith_solver_epsilon(solver) == FLT_EPSILON ? 24 : 100);
    const bool turns = a->rows > 0 && a->negative == a->rows;
    scaled->factor = !scaled->given.is_matrix || solver->options.precondition
                         ? 1
                         : (turns ? -1 : 1) / (is_extreme ? a->row_size : 1);
    const pith_operator *base = &scaled->given.base;
    const bool lacks_room = fabs(scaled->factor) != 1 && !scaled->halfway;
    return pith_solver_agree(solver,
                             lacks_room ? pith_view_create(queue->device, "scaled vector", base->type,
                                                           PITH_SHAPE(base->size), &scaled->halfway)
                                        : PITH_OK,
                             NULL);
}

pith_status pith_solver_start_over(pith_queue *queue, pith_solver *solver, pith_reuse reuse)
{
    const pith_solver_options *o = &solver->options;
    const pith_survey *a = &solver->survey;
    const pith_preconditioner kept = reuse != PITH_MAKE_ANEW ? present(solver) : PITH_AUTO_PRECONDITIONER;
    solver->method = NULL;
    PITH_TRY(pith_solver_make_room(queue, solver, NULL));
    if (solver->scaled.given.is_matrix || solver->is_surveyed) {
        PITH_TRY(pith_solver_survey(queue, solver));
        PITH_TRY(choose_factor(queue, solver));
    }
    const bool has_one_sign = a->positive == a->rows || (a->negative == a->rows && solver->scaled.factor < 0);
    list_rungs(solver, solver->scaled.given.block && has_one_sign);
    solver->rung = 0;
    *solver->reason = '\0';
    if (o->method == PITH_DIRECT || (o->method && (o->preconditioner || o->precondition)))
        explain(solver, "as asked");
    else
        explain(solver, "A has %ld rows, is %s%s", a->rows, a->is_hermitian ? "symmetric" : "not symmetric",
                !solver->scaled.given.block ? ""
                : has_one_sign              ? ", and its diagonal has one sign"
                                            : ", and its diagonal has zeros or both signs");
    return find_footing(queue, solver, kept, reuse == PITH_REFRESH);
}

pith_status pith_solver_climb(pith_queue *queue, pith_solver *solver, pith_stop stop)
{
    const pith_rung left = solver->ladder[solver->rung++];
    explain(solver, "; %s with %s ended as %s", pith_method_name(left.method),
            pith_preconditioner_name(left.preconditioner), pith_stop_name(stop));
    solver->method = NULL;
    return find_footing(queue, solver, left.preconditioner, false);
}
