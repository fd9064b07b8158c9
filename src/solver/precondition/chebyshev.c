#include "solver/precondition/chebyshev.h"

#include "algorithms/operands.h"
#include "solver/precondition/chebyshev_kernels.h"
#include "solver/precondition/jacobi.h"

enum { POWERS = 8, DEFAULT_DEGREE = 4 };

/* The power method comes from below, and the polynomial grows fast above its interval. */
#define MARGIN 1.15

pith_status pith_tune_chebyshev(pith_queue *queue, pith_chebyshev *c, pith_index first, pith_view *x)
{
    double squares = 0, earlier = 0;
    PITH_TRY(PITH_FOR_SCALAR(c->a.type, pith_begin_powers, )(queue, c->range, first, c->inverse, x));
    for (int k = 0; k < POWERS; ++k) {
        earlier = squares;
        PITH_TRY(c->a.apply(c->a.context, queue, x, c->product));
        PITH_TRY(PITH_FOR_SCALAR(c->a.type, pith_next_power, )(queue, c->range, &squares, c->inverse,
                                                               c->product, x));
    }
    c->largest = MARGIN * (squares > earlier ? sqrt(squares / earlier) : 1);
    return PITH_OK;
}

/* Large and small roots take turns, which keeps rounding errors from growing. */
pith_status pith_smooth(pith_queue *queue, const pith_chebyshev *c, bool has_guess, pith_view *b,
                        pith_view *x)
{
    const double least = c->largest / c->spread;
    for (int k = 0; k < c->degree; ++k) {
        const int root = k % 2 ? c->degree - 1 - k / 2 : k / 2;
        const double weight =
            2 / (c->largest + least + (c->largest - least) * pith_cospi((root + 0.5) / c->degree));
        const bool begins = k == 0 && !has_guess;
        if (!begins)
            PITH_TRY(c->a.apply(c->a.context, queue, x, c->product));
        PITH_TRY(PITH_FOR_SCALAR(c->a.type, pith_relax, )(queue, c->range, begins, weight, c->inverse, b,
                                                          c->product, x));
    }
    return PITH_OK;
}

/* ---- As a preconditioner ---- */

static pith_status apply(void *polynomial, pith_queue *queue, pith_view *r, pith_view *z)
{
    return pith_smooth(queue, polynomial, false, r, z);
}

static void release(void *polynomial)
{
    pith_chebyshev_drop(polynomial);
    free(polynomial);
}

static pith_status allocate(const pith_preconditioner_input *in, pith_solver_preconditioner *m, pith_view **x)
{
    const pith_operator *a = &in->a->base;
    const int degree = in->options->degree ? in->options->degree : DEFAULT_DEGREE;
    pith_chebyshev *c;
    PITH_TRY(PITH_ALLOCATE(c, 1));
    *c = (pith_chebyshev){*a, in->inner->range, .spread = 2.0 * degree * degree, degree};
    *m = (pith_solver_preconditioner){apply, release, .context = c};
    PITH_TRY(pith_nonzero_diagonal(in, "Chebyshev", &c->inverse));
    PITH_TRY(pith_view_create(in->queue->device, "product", a->type, PITH_SHAPE(a->size), &c->product));
    return pith_view_create(in->queue->device, "power", a->type, PITH_SHAPE(a->size), x);
}

pith_status pith_make_chebyshev(const pith_preconditioner_input *in, pith_solver_preconditioner *m)
{
    PITH_SCOPED(pith_view) *x = NULL;
    const pith_status status = allocate(in, m, &x),
                      agreed = in->inner->agree(in->inner->context, status, NULL);
    return agreed || status ? agreed : pith_tune_chebyshev(in->queue, m->context, in->inner->first, x);
}
