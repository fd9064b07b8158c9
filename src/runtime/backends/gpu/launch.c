/* Maps each pattern onto a GPU's blocks. Work that passes a device's grid limits becomes several calls. */
#include "runtime/backends/gpu/packing.h"
#include "runtime/backends/gpu/range_shape.h"
#include "runtime/core/integers.h"
#include "runtime/core/order.h"

#include <string.h>

enum {
    BLOCK = PITH_CHUNK_LANES_,
    WARP = 32,
    MAX_BLOCKS = 1 << 22,     /* per call, which keeps OpenCL's count of threads within 32 bits */
    MAX_OUTER_BLOCKS = 65535, /* CUDA's limit on the two outer dimensions */
    MAX_UNITS = 1 << 20,      /* of a reduction per call, which bounds the tickets and the partial results */
    PLENTY = 1 << 22,         /* indices that fill any GPU even at four per thread */
    LARGE = 1 << 16,          /* indices that may repay compiling for the launch's sizes */
    LARGE_WITH_LOOPS = 1 << 11,
    MAX_RESIDENT = 2048,       /* threads on a compute unit */
    PACKED_THREADS = 128,      /* of a block that holds several small teams */
    PACKED_SCRATCH = 24 << 10, /* the most scratch that such a block may have */
};

/* A scan in one pass: the most terms of one thread, in a short range and in a long one, and its bytes of the
 * stage, which have a gap of one value. */
enum { SHORT_RUN = 8, LONG_RUN = 32, STAGE_BYTES = 144 };

#define LONGEST_LOOK_BACK ((pith_index)BLOCK << 5 * PITH_LOOK_BACK_LEVELS_)

typedef struct {
    pith_queue *queue;
    const pith_launch *launch;
    const pith_program *program;
    pith_call_taker *take; /* NULL to run the calls */
    void *taker;
    pith_call call;
    pith_packed packed;
} job;

static pith_status call(job *work, int entry, pith_index blocks)
{
    const pith_gpu *gpu = work->queue->device->state;
    pith_call *next = &work->call;
    next->entry = work->program->entries[entry];
    next->threads = entry == PITH_MAIN_ENTRY ? (int)work->program->variant.threads : BLOCK;
    next->blocks[2] = blocks;
    return work->take ? work->take(work->taker, next) : gpu->driver->run(work->queue, next);
}

/* How many threads a block has room for. Each may hold two copies of the body's variables. */
static pith_index fitting_threads(const job *work)
{
    const pith_gpu *gpu = work->queue->device->state;
    const pith_index each = 2 * work->launch->kernel->gpu_private_bytes;
    return gpu->block_stack_bytes > 0 && each > 0 ? gpu->block_stack_bytes / each : PITH_INDEX_MAX;
}

/* Finds the kernel and packs its arguments, with room for `partials` values in the work space. */
static pith_status prepare(job *work, pith_variant *variant, pith_index partials)
{
    const pith_launch *launch = work->launch;
    if (variant->threads > fitting_threads(work))
        return pith_fail(
            PITH_ERROR_MEMORY,
            "%s: its variables take %ld bytes, and %ld threads of them do not fit on a stack of %s; "
            "use a view or scratch, or raise the limit with ulimit -s",
            launch->kernel->name, launch->kernel->gpu_private_bytes, variant->threads,
            work->queue->device->name);
    pith_fix_arguments(launch, variant);
    const bool is_large =
        launch->domain.count >= (launch->kernel->gpu_shape.has_loops ? LARGE_WITH_LOOPS : LARGE);
    variant->size_mask = is_large ? ((uint64_t)1 << launch->kernel->size_count) - 1 : 0;
    PITH_TRY(pith_gpu_find_program(work->queue->device, launch->kernel, variant, &work->program));
    PITH_TRY(pith_gpu_reserve(work->queue, partials * launch->kernel->value_size));
    work->call.blocks[0] = work->call.blocks[1] = 1;
    work->call.scratch_bytes = -1;
    return pith_pack_arguments(work->queue->state, launch, &work->packed, &work->call);
}

static pith_box_ whole_box(const pith_domain *domain)
{
    pith_box_ box = {0};
    memcpy(box.begin_, domain->begin, sizeof box.begin_);
    memcpy(box.extent_, domain->extent, sizeof box.extent_);
    return box;
}

/* ---- For ---- */

static pith_status launch_for(job *work)
{
    pith_variant variant = {0};
    const pith_tiling tiling =
        pith_shape_range(work->queue->device, work->launch, fitting_threads(work), &variant);
    const pith_index *tile = tiling.tile;
    PITH_TRY(prepare(work, &variant, 0));

    pith_index blocks[3], per_call[3], first[3] = {0, 0, 0}, room = MAX_BLOCKS;
    pith_box_ whole = whole_box(&work->launch->domain), *box = &work->packed.range.box;
    whole.begin_[2] -= tiling.skipped;
    whole.extent_[2] += tiling.skipped;
    for (int d = 2; d >= 0; --d) {
        blocks[d] = pith_ceil_div(whole.extent_[d], tile[d]);
        per_call[d] = pith_smaller(blocks[d], d == 2 ? room : pith_smaller(room, MAX_OUTER_BLOCKS));
        room /= per_call[d];
    }
    box->span_ = tile[3 - work->launch->kernel->rank];
    while (first[0] < blocks[0]) {
        for (int d = 0; d < 3; ++d) {
            work->call.blocks[d] = pith_smaller(per_call[d], blocks[d] - first[d]);
            box->origin_[d] = work->launch->backwards ? work->call.blocks[d] - 1 : 0;
            box->begin_[d] = whole.begin_[d] + first[d] * tile[d];
            box->extent_[d] = whole.extent_[d] - first[d] * tile[d];
        }
        box->skipped_ = first[2] == 0 ? tiling.skipped : 0;
        PITH_TRY(call(work, PITH_MAIN_ENTRY, work->call.blocks[2]));
        for (int d = 2; (first[d] += per_call[d]) >= blocks[d] && d > 0; --d)
            first[d] = 0;
    }
    return PITH_OK;
}

/* ---- Reductions: the partial results of one call's units come first in the work space, then each level of
 * the tree ---- */

static pith_index partials_for(pith_index units)
{
    return pith_smaller(units, MAX_UNITS) + units / (BLOCK - 1) + 8;
}

/* Joins `count` partial results at `from` into one for each 256 at `to`, or into the result if `finishes`. */
static pith_status join(job *work, pith_tree_ *tree, pith_index from, pith_index count, pith_index to,
                        bool finishes)
{
    tree->from_ = from;
    tree->units_ = count;
    tree->to_ = to;
    tree->finishes_ = finishes;
    work->call.scratch_bytes = -1;
    return call(work, PITH_HELPER_ENTRY, pith_larger(pith_ceil_div(count, BLOCK), 1));
}

/* `run_units` stores a partial result for each of `count` units from `first`. */
static pith_status reduce_by_levels(job *work, pith_tree_ *tree, pith_index units,
                                    pith_status (*run_units)(job *, pith_index first, pith_index count))
{
    pith_index level = pith_smaller(units, MAX_UNITS), first = 0;
    do {
        const pith_index count = pith_smaller(units - first, MAX_UNITS);
        tree->finishes_ = false;
        if (count > 0)
            PITH_TRY(run_units(work, first, count));
        PITH_TRY(join(work, tree, 0, count, level + first / BLOCK, units <= BLOCK));
        first += count;
    } while (first < units);

    for (pith_index count = pith_ceil_div(units, BLOCK); count > 1; count = pith_ceil_div(count, BLOCK)) {
        PITH_TRY(join(work, tree, level, count, level + count, count <= BLOCK));
        level += count;
    }
    return PITH_OK;
}

static pith_status run_chunks(job *work, pith_index first, pith_index count)
{
    work->packed.range.box.origin_[2] = work->launch->backwards ? count - 1 : 0;
    work->packed.range.tree.first_ = first;
    work->packed.range.tree.units_ = count;
    return call(work, PITH_MAIN_ENTRY, count);
}

/* The host joins the chunks of a distributed range. That costs less than a second launch would. */
static pith_status hand_over_chunks(job *work, pith_index chunks)
{
    work->packed.range.tree.finishes_ = false;
    for (pith_index first = 0; first < chunks; first += MAX_UNITS) {
        const pith_index count = pith_smaller(chunks - first, MAX_UNITS);
        PITH_TRY(run_chunks(work, first, count));
        PITH_TRY(pith_gpu_fetch_partials(work->queue, work->launch, count));
    }
    return PITH_OK;
}

static pith_status launch_reduce(job *work)
{
    const pith_gpu *gpu = work->queue->device->state;
    const pith_domain *domain = &work->launch->domain;
    const pith_order order = pith_order_of(domain);
    pith_variant variant = {.threads = BLOCK, .tiled = domain->tiled};
    PITH_TRY(prepare(work, &variant, partials_for(order.chunks)));

    pith_tree_ *tree = &work->packed.range.tree;
    work->packed.range.box = whole_box(domain);
    *tree = (pith_tree_){.terms_ = order.terms, .chunk_ = order.chunk, .finishes_ = true};
    if (work->launch->kernel->rank > 1) {
        /* The kernel's first digit, like this one, takes whatever is left. */
        pith_order open_ended = order;
        open_ended.radix[(domain->tiled ? 3 : 6) - work->launch->kernel->rank] = PITH_INDEX_MAX;
        memcpy(work->packed.range.digits.radix_, order.radix, sizeof order.radix);
        pith_split_term(&open_ended, BLOCK, work->packed.range.digits.step_);
    }
    if (domain->distributed)
        return hand_over_chunks(work, order.chunks);
    if (order.chunks == 1 || (gpu->has_warps && order.chunks <= MAX_UNITS))
        return run_chunks(work, 0, order.chunks);
    return reduce_by_levels(work, tree, order.chunks, run_chunks);
}

/* ---- Scans ---- */

/* Only CUDA's buffers have addresses. */
static pith_leads_ find_leads(const job *work, pith_index tile)
{
    const pith_launch *launch = work->launch;
    const pith_gpu *gpu = work->queue->device->state;
    pith_leads_ leads = {0};
    for (int k = 0, found = 0; gpu->is_cuda && k < launch->kernel->parameter_count && found < PITH_LEADS_;
         ++k) {
        const pith_parameter_ *view = &launch->kernel->parameters[k];
        const pith_index bytes = (pith_index)view->pace * view->size;
        if (bytes > 0 && bytes <= PITH_WIDEST_LOOK_BACK_ && view->role != PITH_ROLE_OUT_) {
            leads.address_[found] = (intptr_t)pith_pointer(pith_view_argument(launch, k)->address) +
                                    launch->domain.begin[2] * bytes;
            leads.tile_bytes_[found++] = tile * bytes;
        }
    }
    return leads;
}

static pith_status scan_tiles(job *work, int entry, pith_index tiles)
{
    pith_tree_ *tree = &work->packed.range.tree;
    for (tree->first_ = 0; tree->first_ < tiles; tree->first_ += MAX_BLOCKS)
        PITH_TRY(call(work, entry, pith_smaller(tiles - tree->first_, MAX_BLOCKS)));
    return PITH_OK;
}

static pith_status scan_in_one_pass(job *work, pith_index run)
{
    const pith_domain *domain = &work->launch->domain;
    pith_variant variant = {.threads = BLOCK, .tile[2] = run};
    pith_tree_ tree = {.terms_ = domain->count, .chunk_ = run * BLOCK};
    tree.units_ = tree.terms_ / tree.chunk_ + 1;
    const pith_index status_bytes = pith_ceil_div(work->launch->kernel->value_size, 4) * 8;
    PITH_TRY(pith_gpu_begin_look_back(work->queue, 2 * tree.units_ * status_bytes, &tree.from_, &tree.to_));
    PITH_TRY(prepare(work, &variant, 0));
    work->packed.range.box = whole_box(domain);
    work->packed.range.leads = find_leads(work, tree.chunk_);
    work->packed.range.tree = tree;
    return scan_tiles(work, PITH_MAIN_ENTRY, tree.units_);
}

static pith_status scan_in_two_passes(job *work)
{
    const pith_domain *domain = &work->launch->domain;
    const pith_index whole_tiles = domain->count / ((pith_index)PITH_SCAN_RUN_ * BLOCK);
    pith_variant variant = {.threads = BLOCK};
    pith_tree_ *tree = &work->packed.range.tree;
    PITH_TRY(prepare(work, &variant, whole_tiles));
    work->packed.range.box = whole_box(domain);
    *tree = (pith_tree_){.terms_ = domain->count, .units_ = whole_tiles};
    PITH_TRY(scan_tiles(work, PITH_HELPER_ENTRY, whole_tiles));
    tree->finishes_ = true;
    PITH_TRY(scan_tiles(work, PITH_HELPER_ENTRY, whole_tiles > 1));
    return scan_tiles(work, PITH_MAIN_ENTRY, whole_tiles + 1);
}

/* In one pass a block waits for earlier ones. Neither CUDA nor OpenCL promises that those have started, but
 * NVIDIA's GPUs start blocks in order, as its own CUB assumes. Only they have warps here. Each such pass
 * needs a new number, so it cannot be repeated. */
static pith_status launch_scan(job *work)
{
    const pith_gpu *gpu = work->queue->device->state;
    const pith_index count = work->launch->domain.count, bytes = work->launch->kernel->value_size;
    if (!gpu->has_warps || work->take || bytes > PITH_WIDEST_LOOK_BACK_ || count >= LONGEST_LOOK_BACK)
        return scan_in_two_passes(work);
    const pith_index room = pith_power_below(STAGE_BYTES / bytes - 1);
    return scan_in_one_pass(work, pith_smaller(room, count < PLENTY / 2 ? SHORT_RUN : LONG_RUN));
}

/* ---- Leagues ---- */

static pith_status run_teams(job *work, pith_index first, pith_index count)
{
    const pith_launch *launch = work->launch;
    const pith_variant *variant = &work->program->variant;
    const pith_index per_block = variant->threads / (variant->members * variant->lanes);
    work->packed.teams.league =
        (pith_league_){first, first + count, launch->domain.count, launch->scratch_bytes};
    work->call.scratch_bytes = per_block * launch->scratch_bytes;
    return call(work, PITH_MAIN_ENTRY, pith_ceil_div(count, per_block));
}

static pith_status launch_league(job *work)
{
    const pith_gpu *gpu = work->queue->device->state;
    const pith_launch *launch = work->launch;
    const pith_index teams = launch->domain.count;
    pith_variant variant = {.members = launch->domain.team_size,
                            .lanes = launch->domain.vector_length,
                            .has_scratch = launch->scratch_bytes > 0};
    const pith_index threads = variant.members * variant.lanes;

    /* A multiprocessor holds only so many blocks, so teams that fit a warp share one. */
    const bool packs =
        threads == 1 || (gpu->has_warps && threads <= WARP && threads == pith_power_below(threads));
    variant.threads = packs ? PACKED_THREADS : threads;
    while (variant.threads > threads && (variant.threads / threads * launch->scratch_bytes > PACKED_SCRATCH ||
                                         variant.threads > fitting_threads(work)))
        variant.threads /= 2;
    variant.resident = pith_ceil_div(pith_smaller(launch->domain.resident, MAX_RESIDENT), variant.threads);

    PITH_TRY(prepare(work, &variant, partials_for(teams)));
    if (launch->kernel->value_size > 0)
        return reduce_by_levels(work, &work->packed.teams.tree, teams, run_teams);
    for (pith_index first = 0; first < teams; first += MAX_BLOCKS)
        PITH_TRY(run_teams(work, first, pith_smaller(teams - first, MAX_BLOCKS)));
    return PITH_OK;
}

pith_status pith_gpu_list_calls(pith_queue *queue, const pith_launch *launch, pith_call_taker *take,
                                void *context)
{
    const pith_kernel_ *kernel = launch->kernel;
    job work;
    work.queue = queue;
    work.launch = launch;
    work.take = take;
    work.taker = context;
    return kernel->pattern == PITH_PATTERN_TEAM_   ? launch_league(&work)
           : kernel->pattern == PITH_PATTERN_SCAN_ ? launch_scan(&work)
           : kernel->value_size > 0                ? launch_reduce(&work)
                                                   : launch_for(&work);
}

pith_status pith_gpu_launch(pith_queue *queue, const pith_launch *launch)
{
    const pith_kernel_ *kernel = launch->kernel;
    pith_gpu_queue *state = queue->state;
    const bool asserts = kernel->assertions->text != NULL;
    if ((kernel->value_size > 0 || asserts) && pith_refuse_capture(queue, kernel->name))
        return PITH_ERROR_ARGUMENT;
    pith_lock(&state->lock);
    pith_status status = pith_gpu_list_calls(queue, launch, NULL, NULL);
    state->may_have_failed |= asserts;
    if (!status && kernel->value_size > 0 && !launch->into && !launch->domain.distributed)
        status = pith_gpu_fetch_results(queue, launch);
    pith_unlock(&state->lock);
    return status;
}
