#include "solver/system/scaled.h"

#include "sparse/algebra/algebra.h"

#include <math.h>
#include <pith/copy.h>

static pith_status scale_into(pith_queue *queue, pith_view *to, double factor, pith_view *from)
{
    PITH_TRY(pith_copy(queue, to, from));
    return pith_vector_scale(queue, to, PITH_REAL(factor));
}

/* Half of the factor goes before the product, so that nothing on the way is too large or too small. */
static pith_status apply(void *context, pith_queue *queue, pith_view *x, pith_view *y)
{
    const pith_scaled *s = context;
    const pith_operator *a = &s->given.base;
    if (s->factor == 1)
        return a->apply(a->context, queue, x, y);
    const double first = ldexp(1, ilogb(s->factor) / 2);
    if (first != 1)
        PITH_TRY(s->inner->defer(s->inner->context, scale_into(queue, s->halfway, first, x)));
    PITH_TRY(a->apply(a->context, queue, first != 1 ? s->halfway : x, y));
    return s->inner->defer(s->inner->context, pith_vector_scale(queue, y, PITH_REAL(s->factor / first)));
}

static pith_status diagonal(const pith_operator *a, pith_queue *queue, pith_view *elements)
{
    const pith_scaled *s = a->context;
    PITH_TRY(s->given.diagonal(&s->given.base, queue, elements));
    return s->factor == 1 ? PITH_OK : pith_vector_scale(queue, elements, PITH_REAL(s->factor));
}

static pith_status scale_entries(const pith_scaled *s, __typeof__(s->given.block) get, pith_queue *queue,
                                 pith_matrix **own)
{
    if (s->factor == 1)
        return get(&s->given.base, queue, own);
    PITH_SCOPED(pith_matrix) *plain = NULL;
    PITH_SCOPED(pith_view) *values = NULL;
    PITH_TRY(get(&s->given.base, queue, &plain));
    PITH_TRY(pith_array_create(queue, "scaled values", plain->info.type, plain->info.entries, &values));
    PITH_TRY(scale_into(queue, values, s->factor, plain->info.values));
    PITH_TRY(pith_queue_fence(queue));
    return pith_matrix_assemble(plain->info.cols, PITH_PATTERN(plain), values, own);
}

static pith_status block(const pith_operator *a, pith_queue *queue, pith_matrix **own)
{
    const pith_scaled *s = a->context;
    return scale_entries(s, s->given.block, queue, own);
}

static pith_status rows(const pith_operator *a, pith_queue *queue, pith_matrix **own)
{
    const pith_scaled *s = a->context;
    return scale_entries(s, s->given.rows, queue, own);
}

pith_solver_operator pith_scaled_operator(pith_scaled *scaled)
{
    const pith_solver_operator *given = &scaled->given;
    return (pith_solver_operator){{given->base.type, given->base.size, apply, .context = scaled},
                                  given->block ? diagonal : NULL,
                                  .block = given->block ? block : NULL,
                                  .rows = given->rows ? rows : NULL};
}
