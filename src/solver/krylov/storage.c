/* The vectors and scalars that a method works in. */
#include "solver/krylov/krylov.h"
#include "solver/krylov/step_kernels.h"

static pith_status create_sum_views(const pith_krylov *s, pith_index k, pith_sum_views *views)
{
    PITH_SCOPED(pith_view) *whole = NULL, *all = NULL;
    PITH_TRY(pith_view_slice(s->sums, PITH_SLICES(pith_at(k)), &whole));
    PITH_TRY(pith_view_reinterpret(whole, PITH_CF64, PITH_SHAPE(1), &views->factor));
    PITH_TRY(pith_view_reinterpret(whole, PITH_F64, PITH_SHAPE(3), &all));
    PITH_TRY(pith_view_slice(all, PITH_SLICES(pith_at(0)), &views->real));
    views->dot = pith_type_in(s->a.base.type, PITH_COMPLEX_TYPES) ? views->factor : views->real;
    return pith_view_slice(all, PITH_SLICES(pith_at(2)), &views->squares);
}

pith_status pith_krylov_allocate(pith_krylov *s, pith_device *device, int vectors, int basis)
{
    const pith_operator *a = &s->a.base;
    pith_krylov_free(s);
    PITH_TRY(PITH_ALLOCATE(s->vectors, vectors)); /* NOLINT(bugprone-sizeof-expression) */
    PITH_TRY(PITH_ALLOCATE(s->sum, PITH_PROJECTIONS + basis));
    s->vector_count = vectors;
    s->sum_count = PITH_PROJECTIONS + basis;
    for (int k = 0; k < s->vector_count; ++k)
        PITH_TRY(pith_view_create(device, "solver's vector", a->type, PITH_SHAPE(a->size), &s->vectors[k]));
    PITH_TRY(pith_view_create(device, "sums", PITH_TYPE(pith_sums), PITH_SHAPE(s->sum_count), &s->sums));
    for (int k = 0; k < s->sum_count; ++k)
        PITH_TRY(create_sum_views(s, k, &s->sum[k]));
    PITH_TRY(pith_view_create(device, "cycle", PITH_TYPE(pith_cycle), PITH_SHAPE(1), &s->cycle));
    if (basis == 0)
        return PITH_OK;
    PITH_TRY(
        pith_view_create(device, "rotations", PITH_TYPE(pith_rotation), PITH_SHAPE(basis), &s->rotations));
    return pith_view_create(device, "triangle", PITH_CF64, PITH_SHAPE(basis * (basis + 1) / 2), &s->triangle);
}

void pith_krylov_free(pith_krylov *s)
{
    for (int k = 0; k < s->vector_count; ++k)
        pith_view_release(s->vectors[k]);
    for (int k = 0; k < s->sum_count; ++k) {
        pith_view_release(s->sum[k].real);
        pith_view_release(s->sum[k].factor);
        pith_view_release(s->sum[k].squares);
    }
    pith_view_release(s->sums);
    pith_view_release(s->cycle);
    pith_view_release(s->rotations);
    pith_view_release(s->triangle);
    free(s->vectors);
    free(s->sum);
    *s = (pith_krylov){s->a, s->m, s->inner, .queue = s->queue, .x = s->x};
}
