/* Learns about A from four products. That serves a matrix, one on many processes and an operator alike, and
 * gives the same bits for any partition. */
#include "runtime/core/integers.h"
#include "solver/solver.h"
#include "solver/survey_kernels.h"

#include <math.h>

/* Rounding errors, each the size of a typical term, by which u'Av and v'Au may differ. */
enum { ASYMMETRY = 256 };

double pith_solver_unit(const pith_solver *solver, double size)
{
    const int limit = (pith_solver_epsilon(solver) == FLT_EPSILON ? FLT_MAX_EXP : DBL_MAX_EXP) - 8;
    return ldexp(1, (int)pith_larger(-limit, pith_smaller(ilogb(size), limit)));
}

static void probe(pith_solver *solver, uint32_t stream, bool is_even, pith_view *u, pith_view *product)
{
    pith_krylov *s = &solver->krylov;
    const pith_operator *a = &solver->scaled.given.base;
    PITH_PASS(s, pith_make_probe, , s->inner.first, stream, is_even, solver->row_sizes, u);
    if (product)
        PITH_DO(s, a->apply(a->context, s->queue, u, product));
}

static void size_rows(pith_solver *solver)
{
    pith_krylov *s = &solver->krylov;
    pith_view **v = s->vectors;
    int64_t exponents = 0, rows = 0;
    probe(solver, 1, false, v[0], v[1]);
    probe(solver, 2, false, v[0], v[2]);
    PITH_PASS(s, pith_size_rows, , &exponents, &rows, v[1], v[2], solver->row_sizes);
    solver->survey.row_size =
        pith_solver_unit(solver, ldexp(1, rows ? (int)floor((double)exponents / (double)rows) : 0));
}

static void test_symmetry(pith_solver *solver)
{
    pith_krylov *s = &solver->krylov;
    pith_view **v = s->vectors;
    double forth[3] = {0}, back[3] = {0};
    probe(solver, 3, true, v[0], NULL);
    probe(solver, 4, true, v[1], v[2]);
    PITH_PASS(s, pith_pair_probes, , forth, v[0], v[2]);
    probe(solver, 3, true, v[0], v[2]);
    PITH_PASS(s, pith_pair_probes, , back, v[1], v[2]);
    const double apart = fabs(forth[0] - back[0]) + fabs(forth[1] + back[1]);
    solver->survey.is_hermitian = apart <= ASYMMETRY * pith_solver_epsilon(solver) * sqrt(forth[2] + back[2]);
    solver->survey.fingerprint = (forth[0] + forth[1] + back[2]) * solver->survey.row_size;
}

pith_status pith_solver_survey(pith_queue *queue, pith_solver *solver)
{
    pith_krylov *s = &solver->krylov;
    const pith_solver_operator *a = &solver->scaled.given;
    s->queue = queue;
    s->status = PITH_OK;
    solver->survey = (pith_survey){.rows = s->inner.total};
    size_rows(solver);
    test_symmetry(solver);
    if (a->diagonal) {
        PITH_DO(s, a->diagonal(&a->base, queue, s->vectors[0]));
        PITH_PASS(s, pith_count_signs, , &solver->survey.positive, &solver->survey.negative, s->vectors[0]);
    }
    PITH_TRY(pith_solver_agree(solver, s->status, NULL));
    solver->is_surveyed = true;
    return PITH_OK;
}
