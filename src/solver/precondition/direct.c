/* Complete LU factors of this process's block of A, by KLU, on the host and in double precision. KLU reads a
 * matrix by columns, so it is given the transpose, and solves with the transpose of that. */
#include "solver/precondition/preconditioner.h"
#include "sparse/algebra/algebra.h"
#include "sparse/host_matrix.h"

#include <klu.h>
#include <pith/copy.h>

/* Below this reciprocal growth, the pivots of earlier values do not suit the new ones. */
#define LEAST_GROWTH 1e-6

typedef struct {
    klu_common common;
    klu_symbolic *symbolic;
    klu_numeric *numeric;
    int *offsets, *columns;
    double *values, *vector;
    pith_view *staged; /* a vector on the host */
    bool is_complex;
} lu;

static void widen(pith_type type, pith_index count, const void *from, double *to)
{
    for (pith_index k = 0; k < count * (type == pith_real_type(type) ? 1 : 2); ++k)
        to[k] = pith_real_type(type) == PITH_F32 ? ((const float *)from)[k] : ((const double *)from)[k];
}

static pith_status apply(void *context, pith_queue *queue, pith_view *r, pith_view *z)
{
    lu *f = context;
    const pith_view_info *info = &f->staged->info;
    const int rows = (int)info->count;
    void *staged = pith_pointer(f->staged->address);
    PITH_TRY(pith_copy(queue, f->staged, r));
    PITH_TRY(pith_queue_fence(queue));
    widen(info->type, rows, staged, f->vector);
    if (rows > 0 && f->is_complex)
        klu_z_tsolve(f->symbolic, f->numeric, rows, 1, f->vector, false, &f->common);
    else if (rows > 0)
        klu_tsolve(f->symbolic, f->numeric, rows, 1, f->vector, &f->common);
    for (pith_index k = 0; k < (pith_index)rows * (1 + f->is_complex); ++k)
        if (pith_real_type(info->type) == PITH_F32)
            ((float *)staged)[k] = (float)f->vector[k];
        else
            ((double *)staged)[k] = f->vector[k];
    return pith_copy(queue, z, f->staged);
}

static void forget_factors(lu *f)
{
    (f->is_complex ? klu_z_free_numeric : klu_free_numeric)(&f->numeric, &f->common);
}

static void release(void *context)
{
    lu *f = context;
    forget_factors(f);
    klu_free_symbolic(&f->symbolic, &f->common);
    pith_view_release(f->staged);
    free(f->offsets);
    free(f->columns);
    free(f->values);
    free(f->vector);
    free(f);
}

static pith_status failure_of(const lu *f)
{
    /* The pattern is valid, so KLU_INVALID comes from an ordering that had no memory. */
    return f->common.status == KLU_SINGULAR ? pith_refuse("the matrix is singular")
           : f->common.status == KLU_TOO_LARGE
               ? pith_refuse("the matrix's LU factors would have more than 2^31 - 1 entries")
               : pith_out_of_memory();
}

static pith_status analyse(lu *f, const pith_host_matrix *a, double most_operations)
{
    const pith_index entries = a->offsets[a->rows];
    if (entries > INT32_MAX)
        return pith_refuse("a direct solve takes at most 2^31 - 1 entries, but the matrix has %ld", entries);
    PITH_TRY(PITH_ALLOCATE(f->offsets, a->rows + 1));
    PITH_TRY(PITH_ALLOCATE(f->columns, entries));
    PITH_TRY(PITH_ALLOCATE(f->values, entries * (1 + f->is_complex)));
    for (pith_index i = 0; i <= a->rows; ++i)
        f->offsets[i] = (int)a->offsets[i];
    memcpy(f->columns, a->columns, (size_t)entries * sizeof *f->columns);
    f->symbolic = klu_analyze((int)a->rows, f->offsets, f->columns, &f->common);
    if (!f->symbolic)
        return failure_of(f);
    if (most_operations > 0 && f->symbolic->est_flops > most_operations)
        return pith_refuse("the LU factors would take %.2g operations", f->symbolic->est_flops);
    return PITH_OK;
}

static bool keeps_pivots(lu *f)
{
    return f->numeric &&
           (f->is_complex ? klu_z_refactor : klu_refactor)(f->offsets, f->columns, f->values, f->symbolic,
                                                           f->numeric, &f->common) &&
           (f->is_complex ? klu_z_rgrowth : klu_rgrowth)(f->offsets, f->columns, f->values, f->symbolic,
                                                         f->numeric, &f->common) &&
           f->common.rgrowth >= LEAST_GROWTH;
}

static pith_status refresh(void *context, const pith_preconditioner_input *in)
{
    lu *f = context;
    PITH_SCOPED(pith_matrix) *block = NULL, *sorted = NULL;
    PITH_SCOPED(pith_host_matrix) a = {0};
    if (in->a->base.size == 0)
        return PITH_OK;
    PITH_TRY(in->a->block(&in->a->base, in->queue, &block));
    PITH_TRY(pith_matrix_merge_duplicates(in->queue, block, &sorted));
    PITH_TRY(pith_bring_to_host(in->queue, sorted, true, &a));
    if (!f->symbolic)
        PITH_TRY(analyse(f, &a, in->most_operations));
    widen(block->info.type, sorted->info.entries, a.values, f->values);
    if (keeps_pivots(f))
        return PITH_OK;
    forget_factors(f);
    f->numeric = (f->is_complex ? klu_z_factor : klu_factor)(f->offsets, f->columns, f->values, f->symbolic,
                                                             &f->common);
    return f->numeric ? PITH_OK : failure_of(f);
}

pith_status pith_make_lu(const pith_preconditioner_input *in, pith_solver_preconditioner *m)
{
    const pith_operator *a = &in->a->base;
    lu *f;
    PITH_TRY(PITH_ALLOCATE(f, 1));
    *m = (pith_solver_preconditioner){apply, release, f, .refresh = refresh};
    klu_defaults(&f->common);
    f->is_complex = pith_type_in(a->type, PITH_COMPLEX_TYPES);
    PITH_TRY(PITH_ALLOCATE(f->vector, a->size * (1 + f->is_complex)));
    PITH_TRY(pith_view_create_with(in->queue->device, "staged vector", a->type, PITH_SHAPE(a->size),
                                   &(pith_view_options){.pinned = true}, &f->staged));
    return refresh(f, in);
}
