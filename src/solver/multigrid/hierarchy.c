/* Algebraic multigrid by smoothed aggregation, on this process's block of A. All of it runs on the device. */
#include "solver/multigrid/coarsen.h"
#include "solver/multigrid/hierarchy_kernels.h"
#include "solver/precondition/chebyshev.h"
#include "sparse/build/entries.h"

#include <pith/copy.h>

enum { MOST_LEVELS = 25, DENSE_ROWS = 160, DEFAULT_DEGREE = 2, WORTH_REVISITING = 20000 /* entries */ };

typedef struct {
    pith_matrix *a, *p, *r; /* the last two lead to the next level */
    pith_matrix *ap;        /* kept once the values have been refreshed */
    pith_chebyshev smoother;
    pith_view *b, *x; /* but for the first level, which has the caller's */
    int visits;       /* of the next level, in one of this */
} level;

typedef struct {
    level levels[MOST_LEVELS];
    int count;
    pith_view *inverse; /* of the last level, unless it is too large */
} hierarchy;

static void release(void *context)
{
    hierarchy *h = context;
    for (level *each = h->levels; each < h->levels + MOST_LEVELS; ++each) {
        pith_matrix *const matrices[] = {each->a, each->p, each->r, each->ap};
        for (int k = 0; k < 4; ++k)
            pith_matrix_release(matrices[k]);
        pith_chebyshev_drop(&each->smoother);
        pith_view_release(each->b);
        pith_view_release(each->x);
    }
    pith_view_release(h->inverse);
    free(h);
}

/* ---- A cycle ---- */

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the levels */
static pith_status cycle(pith_queue *queue, const hierarchy *h, const level *own, bool has_guess,
                         pith_view *b, pith_view *x)
{
    const pith_matrix_info *a = &own->a->info;
    const level *next = own + 1;
    if (!own->p && h->inverse)
        return PITH_FOR_SCALAR(a->type, pith_apply_inverse, )(queue, pith_rows_of(own->a), a->rows,
                                                              h->inverse, b, x);
    PITH_TRY(pith_smooth(queue, &own->smoother, has_guess, b, x));
    if (own->p) {
        pith_view *residual = own->smoother.product;
        PITH_TRY(pith_multiply_by(own->a, queue, x, residual));
        PITH_TRY(pith_vector_scale_add(queue, residual, PITH_REAL(-1), b));
        PITH_TRY(pith_multiply_by(own->r, queue, residual, next->b));
        for (int visit = 0; visit < own->visits; ++visit)
            PITH_TRY(cycle(queue, h, next, visit > 0, next->b, next->x));
        PITH_TRY(pith_matrix_multiply(queue, PITH_REAL(1), own->p, next->x, PITH_REAL(1), x));
    }
    return pith_smooth(queue, &own->smoother, true, b, x);
}

static pith_status apply(void *context, pith_queue *queue, pith_view *r, pith_view *z)
{
    const hierarchy *h = context;
    return cycle(queue, h, h->levels, false, r, z);
}

/* ---- What depends on a level's values ---- */

static pith_status tune(pith_queue *queue, level *own)
{
    const pith_matrix_info *a = &own->a->info;
    PITH_WORKSPACE(work, queue, {a->type, a->rows});
    own->smoother.a = (pith_operator){a->type, a->rows, pith_multiply_by, .context = own->a};
    PITH_TRY(pith_matrix_diagonal(queue, own->a, own->smoother.inverse));
    return pith_tune_chebyshev(queue, &own->smoother, 0, &work.view[0]);
}

static pith_status invert(pith_queue *queue, const hierarchy *h)
{
    const pith_matrix *a = h->levels[h->count - 1].a;
    const pith_index n = a->info.rows;
    const double lost = pith_real_type(a->info.type) == PITH_F32 ? 1e-4 : 1e-11;
    if (h->inverse)
        PITH_TRY(PITH_FOR_SCALAR(a->info.type, pith_invert, )(queue, pith_league(1, 256), n, lost,
                                                              PITH_CSR(a), h->inverse, n, n, n));
    return pith_queue_fence(queue);
}

/* The prolongators stay as they are. */
static pith_status refresh(void *context, const pith_preconditioner_input *in)
{
    hierarchy *h = context;
    pith_matrix_release(PITH_KEEP(h->levels[0].a));
    PITH_TRY(in->a->block(&in->a->base, in->queue, &h->levels[0].a));
    for (level *own = h->levels; own < h->levels + h->count; ++own) {
        PITH_TRY(tune(in->queue, own));
        if (own->p) {
            PITH_TRY(pith_multiply_matrices(in->queue, own->a, own->p, &own->ap));
            PITH_TRY(pith_multiply_matrices(in->queue, own->r, own->ap, &own[1].a));
        }
    }
    return invert(in->queue, h);
}

/* ---- Setting up ---- */

static pith_status open_level(pith_queue *queue, hierarchy *h, int degree)
{
    level *own = &h->levels[h->count++];
    const pith_matrix_info *a = &own->a->info;
    own->smoother = (pith_chebyshev){.range = pith_rows_of(own->a), .spread = 1.5 * degree * degree, degree};
    PITH_TRY(pith_array_create(queue, "inverse diagonal", a->type, a->rows, &own->smoother.inverse));
    PITH_TRY(pith_array_create(queue, "residual", a->type, a->rows, &own->smoother.product));
    if (h->count > 1) {
        PITH_TRY(pith_array_create(queue, "coarse residual", a->type, a->rows, &own->b));
        PITH_TRY(pith_array_create(queue, "correction", a->type, a->rows, &own->x));
    }
    return tune(queue, own);
}

/* Makes the next level's matrix, unless that would be hardly smaller. `near_null` becomes the next level's.
 */
static pith_status coarsen(pith_queue *queue, level *own, int block, pith_view **near_null)
{
    const pith_matrix_info *a = &own->a->info;
    PITH_SCOPED(pith_view) *fine = PITH_KEEP(*near_null);
    PITH_SCOPED(pith_matrix) *ap = NULL;
    {
        const pith_grid grid = {own->a, own->smoother.inverse, block, fine};
        PITH_SCOPED(pith_aggregates) aggregates = {0};
        PITH_TRY(pith_aggregate(queue, &grid, &aggregates));
        const pith_index rows = aggregates.count * (fine ? fine->info.shape.extent[1] : 1);
        if (rows == 0 || rows > a->rows - a->rows / 5)
            return PITH_OK;
        PITH_TRY(pith_make_prolongator(queue, &grid, &aggregates, own->smoother.largest, &own->p, near_null));
    }
    PITH_TRY(pith_transpose_with(queue, own->p, own->p->info.values, &own->r));
    if (pith_type_in(a->type, PITH_COMPLEX_TYPES))
        PITH_TRY((a->type == PITH_CF32 ? pith_conjugate_cf32 : pith_conjugate_cf64)(
            queue, pith_range(0, own->r->info.entries), own->r->info.values));
    PITH_TRY(pith_multiply_matrices(queue, own->a, own->p, &ap));
    return pith_multiply_matrices(queue, own->r, ap, &own[1].a);
}

/* A second visit makes up for what each coarser level loses. It is made where it is cheap, but not where a
 * level's launches take longer than its work. */
static void plan_visits(hierarchy *h)
{
    pith_index visits = 1;
    for (level *own = h->levels; own < h->levels + h->count - 1; ++own) {
        const pith_index next = own[1].a->info.entries;
        const bool is_cheap = 5 * visits * next <= h->levels[0].a->info.entries;
        own->visits = own[1].p && next >= WORTH_REVISITING && is_cheap ? 2 : 1;
        visits *= own->visits;
    }
}

/* Sets the first level's nodes and near-null vectors. */
static pith_status read_options(pith_queue *queue, const pith_solver_options *options, const pith_matrix *a,
                                int *block, pith_view **near_null)
{
    pith_view *given = options->near_null;
    *block = options->block_size;
    if (!*block)
        PITH_TRY(pith_find_block(queue, a, block));
    if (!given)
        return *block > 1 ? pith_make_translations(queue, a, *block, near_null) : PITH_OK;
    PITH_TRY(
        pith_view_create(queue->device, "near-null vectors", a->info.type, given->info.shape, near_null));
    return pith_deep_copy(*near_null, given);
}

pith_status pith_make_multigrid(const pith_preconditioner_input *in, pith_solver_preconditioner *m)
{
    pith_queue *queue = in->queue;
    PITH_SCOPED(pith_view) *near_null = NULL;
    hierarchy *h;
    int block;
    PITH_TRY(PITH_ALLOCATE(h, 1));
    *m = (pith_solver_preconditioner){apply, release, h, .refresh = refresh};
    PITH_TRY(in->a->block(&in->a->base, queue, &h->levels[0].a));
    PITH_TRY(read_options(queue, in->options, h->levels[0].a, &block, &near_null));
    level *own = h->levels;
    for (;; ++own) {
        PITH_TRY(open_level(queue, h, in->options->degree ? in->options->degree : DEFAULT_DEGREE));
        if (own->a->info.rows > DENSE_ROWS && h->count < MOST_LEVELS)
            PITH_TRY(coarsen(queue, own, block, &near_null));
        if (!own->p)
            break;
        block = near_null ? (int)near_null->info.shape.extent[1] : 1;
    }
    const pith_matrix_info *last = &own->a->info;
    if (last->rows <= DENSE_ROWS)
        PITH_TRY(
            pith_array_create(queue, "coarsest inverse", last->type, last->rows * last->rows, &h->inverse));
    plan_visits(h);
    return invert(queue, h);
}
