/* Algebraic multigrid by smoothed aggregation, on the device. It covers all processes that share a matrix,
 * and otherwise this one's block. */
#include "solver/multigrid/coarsen.h"
#include "solver/multigrid/hierarchy_kernels.h"
#include "solver/precondition/chebyshev.h"

#include <pith/copy.h>

enum { MOST_LEVELS = 25, DENSE_ROWS = 160, DEFAULT_DEGREE = 2, WORTH_REVISITING = 20000 /* entries */ };

typedef struct {
    pith_row_map map;
    pith_matrix_part a, p, r; /* the last two lead to the next level */
    pith_index entries;       /* of all of `a` */
    pith_matrix *ap;          /* kept once the values have been refreshed */
    pith_chebyshev smoother;
    pith_view *b, *x; /* but for the first level, which has the caller's */
    int visits;       /* of the next level, in one of this; 0 for the last */
} level;

typedef struct {
    pith_processes all;
    level levels[MOST_LEVELS];
    int count;
    pith_view *inverse; /* of the last level, if it is small and one process holds it */
} hierarchy;

static void release(void *context)
{
    hierarchy *h = context;
    for (level *each = h->levels; each < h->levels + MOST_LEVELS; ++each) {
        pith_matrix_part_drop(&each->a);
        pith_matrix_part_drop(&each->p);
        pith_matrix_part_drop(&each->r);
        pith_matrix_release(each->ap);
        pith_chebyshev_drop(&each->smoother);
        pith_view_release(each->b);
        pith_view_release(each->x);
        pith_row_map_drop(&each->map);
    }
    pith_view_release(h->inverse);
    free(h);
}

/* ---- A cycle ---- */

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the levels */
static pith_status cycle(pith_queue *queue, const hierarchy *h, const level *own, bool has_guess,
                         pith_view *b, pith_view *x)
{
    const level *next = own + 1;
    if (!own->visits && h->inverse)
        return PITH_FOR_SCALAR(b->info.type, pith_apply_inverse, )(queue, own->map.range, own->map.count,
                                                                   h->inverse, b, x);
    PITH_TRY(pith_smooth(queue, &own->smoother, has_guess, b, x));
    if (own->visits) {
        pith_view *residual = own->smoother.product;
        PITH_TRY(pith_part_multiply(queue, &own->a, x, 0, residual));
        PITH_TRY(pith_defer(&h->all, pith_vector_scale_add(queue, residual, PITH_REAL(-1), b)));
        PITH_TRY(pith_part_multiply(queue, &own->r, residual, 0, next->b));
        for (int visit = 0; visit < own->visits; ++visit)
            PITH_TRY(cycle(queue, h, next, visit > 0, next->b, next->x));
        PITH_TRY(pith_part_multiply(queue, &own->p, next->x, 1, x));
    }
    return pith_smooth(queue, &own->smoother, true, b, x);
}

static pith_status apply(void *context, pith_queue *queue, pith_view *r, pith_view *z)
{
    const hierarchy *h = context;
    return cycle(queue, h, h->levels, false, r, z);
}

/* ---- What depends on a level's values ---- */

static pith_status multiply_by(void *part, pith_queue *queue, pith_view *x, pith_view *y)
{
    return pith_part_multiply(queue, part, x, 0, y);
}

static pith_status tune(pith_queue *queue, level *own)
{
    const pith_matrix *a = own->a.own;
    PITH_WORKSPACE(work, queue, {a->info.type, a->info.rows});
    own->smoother.a = (pith_operator){a->info.type, a->info.rows, multiply_by, .context = &own->a};
    PITH_TRY(PITH_FOR_SCALAR(a->info.type, pith_take_diagonal, )(queue, pith_rows_of(a), own->map.first,
                                                                 PITH_CSR(a), own->smoother.inverse));
    PITH_TRY_TOGETHER(own->map.among,
                      pith_tune_chebyshev(queue, &own->smoother, own->map.first, &work.view[0]));
    return PITH_OK;
}

static pith_status invert(pith_queue *queue, const hierarchy *h)
{
    const pith_matrix *a = h->levels[h->count - 1].a.own;
    const pith_index n = a->info.rows;
    const double lost = pith_real_type(a->info.type) == PITH_F32 ? 1e-4 : 1e-11;
    if (h->inverse)
        PITH_TRY(PITH_FOR_SCALAR(a->info.type, pith_invert, )(queue, pith_league(1, 256), n, lost,
                                                              PITH_CSR(a), h->inverse, n, n, n));
    return pith_queue_fence(queue);
}

/* On one process. The prolongators stay as they are. */
static pith_status refresh(void *context, const pith_preconditioner_input *in)
{
    hierarchy *h = context;
    pith_matrix_release(PITH_KEEP(h->levels[0].a.own));
    PITH_TRY(in->a->block(&in->a->base, in->queue, &h->levels[0].a.own));
    for (level *own = h->levels; own < h->levels + h->count; ++own) {
        PITH_TRY(tune(in->queue, own));
        if (own->visits) {
            PITH_TRY(pith_multiply_matrices(in->queue, own->a.own, own->p.own, &own->ap));
            PITH_TRY(pith_multiply_matrices(in->queue, own->r.own, own->ap, &own[1].a.own));
        }
    }
    return invert(in->queue, h);
}

/* ---- Setting up ---- */

static pith_status open_level(pith_queue *queue, hierarchy *h, int degree)
{
    level *own = &h->levels[h->count++];
    const pith_matrix_info *a = &own->a.own->info;
    own->smoother = (pith_chebyshev){.range = own->map.range, .spread = 1.5 * degree * degree, degree};
    PITH_TRY(pith_array_create(queue, "inverse diagonal", a->type, a->rows, &own->smoother.inverse));
    PITH_TRY(pith_array_create(queue, "residual", a->type, a->rows, &own->smoother.product));
    if (h->count > 1) {
        PITH_TRY(pith_array_create(queue, "coarse residual", a->type, a->rows, &own->b));
        PITH_TRY(pith_array_create(queue, "correction", a->type, a->rows, &own->x));
    }
    PITH_TRY(pith_add_up(&own->map, a->entries, NULL, &own->entries));
    PITH_TRY(pith_part_connect(queue, &own->a));
    return tune(queue, own);
}

/* Makes the next level's matrix, unless that would be hardly smaller. `near_null` becomes the next level's.
 */
static pith_status coarsen(pith_queue *queue, level *own, int block, pith_view **near_null)
{
    const pith_type type = own->a.own->info.type;
    PITH_SCOPED(pith_view) *fine = PITH_KEEP(*near_null);
    PITH_SCOPED(pith_matrix_part) ap = {0};
    {
        const pith_grid grid = {&own->a, own->smoother.inverse, block, fine};
        const int vectors = fine ? (int)fine->info.shape.extent[1] : 1;
        PITH_SCOPED(pith_aggregates) aggregates = {0};
        PITH_TRY(pith_aggregate(queue, &grid, &aggregates));
        const pith_index rows = aggregates.count * vectors;
        if (rows == 0 || rows > own->map.total - own->map.total / 5)
            return PITH_OK;
        PITH_TRY(pith_map_evenly(own->map.among, rows, vectors, &own[1].map));
        PITH_TRY(pith_make_prolongator(queue, &grid, &aggregates, own->smoother.largest, &own[1].map, &own->p,
                                       near_null));
    }
    own->visits = 1;
    PITH_TRY(pith_part_transpose(queue, &own->p, &own->r));
    if (pith_type_in(type, PITH_COMPLEX_TYPES))
        PITH_TRY((type == PITH_CF32 ? pith_conjugate_cf32 : pith_conjugate_cf64)(
            queue, pith_range(0, own->r.own->info.entries), own->r.own->info.values));
    PITH_TRY(pith_part_product(queue, &own->a, &own->p, &ap));
    PITH_TRY(pith_part_product(queue, &own->r, &ap, &own[1].a));
    PITH_TRY(pith_part_connect(queue, &own->p));
    PITH_TRY(pith_part_connect(queue, &own->r));
    if (own->map.partition) { /* what was connected has its own copies */
        pith_matrix_release(PITH_KEEP(own->a.own));
        pith_matrix_release(PITH_KEEP(own->p.own));
        pith_matrix_release(PITH_KEEP(own->r.own));
    }
    return PITH_OK;
}

/* A second visit makes up for what each coarser level loses. It is made where it is cheap, but not where a
 * level's launches take longer than its work. */
static void plan_visits(hierarchy *h)
{
    pith_index visits = 1;
    for (level *own = h->levels; own < h->levels + h->count - 1; ++own) {
        const pith_index next = own[1].entries;
        const bool is_cheap = 5 * visits * next <= h->levels[0].entries;
        own->visits = own[1].visits && next >= WORTH_REVISITING && is_cheap ? 2 : 1;
        visits *= own->visits;
    }
}

/* Sets the first level's nodes and near-null vectors. */
static pith_status read_options(pith_queue *queue, const pith_solver_options *options,
                                const pith_matrix_part *a, int *block, pith_view **near_null)
{
    pith_view *given = options->near_null;
    *block = options->block_size;
    if (!*block)
        PITH_TRY(pith_find_block(queue, a, block));
    if (!given)
        return *block > 1 ? pith_make_translations(queue, a, *block, near_null) : PITH_OK;
    PITH_TRY(
        pith_view_create(queue->device, "near-null vectors", given->info.type, given->info.shape, near_null));
    return pith_deep_copy(*near_null, given);
}

static pith_status can_invert(const pith_row_map *map, bool *can)
{
    pith_index holders = 0;
    if (map->total <= DENSE_ROWS)
        PITH_TRY(pith_add_up(map, map->count == map->total, NULL, &holders));
    *can = holders > 0;
    return PITH_OK;
}

static pith_status set_up(const pith_preconditioner_input *in, hierarchy *h)
{
    pith_queue *queue = in->queue;
    PITH_SCOPED(pith_view) *near_null = NULL;
    level *own = h->levels;
    int block;
    bool is_last;
    own->a.rows = own->a.cols = &own->map;
    PITH_TRY(pith_map_rows(&h->all, in->a->base.size, &own->map));
    PITH_TRY((in->a->rows ? in->a->rows : in->a->block)(&in->a->base, queue, &own->a.own));
    PITH_TRY(read_options(queue, in->options, &own->a, &block, &near_null));
    for (;; ++own) {
        PITH_TRY(open_level(queue, h, in->options->degree ? in->options->degree : DEFAULT_DEGREE));
        PITH_TRY(can_invert(&own->map, &is_last));
        if (!is_last && h->count < MOST_LEVELS)
            PITH_TRY(coarsen(queue, own, block, &near_null));
        if (!own->visits)
            break;
        block = near_null ? (int)near_null->info.shape.extent[1] : 1;
    }
    if (is_last)
        PITH_TRY(pith_array_create(queue, "coarsest inverse", in->a->base.type,
                                   own->map.count * own->map.count, &h->inverse));
    plan_visits(h);
    return invert(queue, h);
}

pith_status pith_make_multigrid(const pith_preconditioner_input *in, pith_solver_preconditioner *m)
{
    pith_processes all = {.inner = in->a->rows ? in->inner : NULL};
    hierarchy *h;
    if (PITH_ALLOCATE(h, 1))
        return pith_meet(&all, PITH_ERROR_MEMORY);
    h->all = all;
    *m = (pith_solver_preconditioner){apply, release, h, .refresh = all.inner ? pith_keep_as_it_is : refresh};
    return pith_meet(&h->all, set_up(in, h));
}
