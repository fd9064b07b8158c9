/* Incomplete factors of this process's block of A, with its pattern and in its own order. For a Hermitian A,
 * ILU(0) is IC(0), in the form L D L'. That needs positive pivots, so the diagonal grows until they are. */
#include "solver/precondition/incomplete_kernels.h"
#include "solver/precondition/preconditioner.h"
#include "sparse/algebra/schedule.h"

#include <pith/copy.h>

#define FIRST_SHIFT 0x1p-10
#define LAST_SHIFT 0x1p10

typedef struct {
    pith_matrix *factors;
    pith_schedule lower, upper;
    bool needs_positive;
} incomplete;

static pith_status apply(void *context, pith_queue *queue, pith_view *r, pith_view *z)
{
    const incomplete *f = context;
    PITH_TRY(pith_copy(queue, z, r));
    PITH_TRY(pith_substitute(queue, f->factors, &f->lower, true, z));
    return pith_substitute(queue, f->factors, &f->upper, false, z);
}

static void release(void *context)
{
    incomplete *f = context;
    pith_matrix_release(f->factors);
    pith_schedule_drop(&f->lower);
    pith_schedule_drop(&f->upper);
    free(f);
}

static pith_status factor(pith_queue *queue, const incomplete *f, double shift, int32_t *any_not_positive)
{
    const pith_matrix_info *a = &f->factors->info;
    const double lost = pith_real_type(a->type) == PITH_F32 ? 1e-5 : 1e-12;
    PITH_WORKSPACE(work, queue, {PITH_I64, a->rows}, {PITH_I32, 1});
    PITH_TRY(pith_fill(queue, &work.view[1], PITH_I32, &(int32_t){0}));
    for (pith_index k = 0; k < f->lower.stage_count; ++k)
        PITH_TRY(PITH_FOR_SCALAR(a->type, pith_factor_levels, )(queue, PITH_STAGE(&f->lower, k), shift, lost,
                                                                PITH_CSR(f->factors), &work.view[0],
                                                                &work.view[1]));
    PITH_TRY(pith_queue_fence(queue));
    return pith_array_read(&work.view[1], 0, any_not_positive);
}

static pith_status refresh(void *context, const pith_preconditioner_input *in)
{
    incomplete *f = context;
    PITH_SCOPED(pith_matrix) *block = NULL;
    PITH_TRY(in->a->block(&in->a->base, in->queue, &block));
    for (double shift = 0; shift <= LAST_SHIFT;) {
        int32_t any_not_positive;
        PITH_TRY(pith_with_diagonal(in->queue, block, &f->factors));
        if (!f->upper.starts) {
            PITH_TRY(pith_make_schedule(in->queue, f->factors, false, &f->lower));
            PITH_TRY(pith_make_schedule(in->queue, f->factors, true, &f->upper));
        }
        PITH_TRY(factor(in->queue, f, shift, &any_not_positive));
        if (!f->needs_positive || !any_not_positive)
            return PITH_OK;
        shift = shift > 0 ? 4 * shift : FIRST_SHIFT;
    }
    return pith_refuse("the matrix is not positive definite, as incomplete Cholesky factors need");
}

static pith_status make(const pith_preconditioner_input *in, bool needs_positive,
                        pith_solver_preconditioner *m)
{
    incomplete *f;
    PITH_TRY(PITH_ALLOCATE(f, 1));
    f->needs_positive = needs_positive;
    *m = (pith_solver_preconditioner){apply, release, f, .refresh = refresh};
    return refresh(f, in);
}

pith_status pith_make_ilu(const pith_preconditioner_input *in, pith_solver_preconditioner *m)
{
    return make(in, false, m);
}

pith_status pith_make_ic(const pith_preconditioner_input *in, pith_solver_preconditioner *m)
{
    return make(in, true, m);
}
