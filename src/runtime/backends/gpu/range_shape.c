#include "runtime/backends/gpu/range_shape.h"

#include "runtime/core/integers.h"

#include <pith/detail/grid.h>

enum {
    WARP = 32,
    RESIDENT = 2048, /* threads that fill a compute unit */
    FEWEST_UNITS =
        16,    /* that any device is taken to have, so that a CPU's driver has few variants to compile */
    WIDE = 16, /* bytes in one load */
    COPY_BYTES = 32 << 10, /* of scratch, which OpenCL promises */
    BLOCK = 256,
    LARGEST_BLOCK = 1024,
    IN_FLIGHT = 64, /* bytes of its views that a thread should reach at once */
};

/* What a block should be like, before the range's extents have their say. */
typedef struct {
    pith_index threads, width, rows, gang;
} wish;

static pith_index between(pith_index low, pith_index value, pith_index high)
{
    return pith_larger(low, pith_smaller(pith_power_below(value), high));
}

/* `filling` threads fill the device. */
static wish wish_for(const pith_launch *launch, pith_index filling)
{
    const pith_shape_ *shape = &launch->kernel->gpu_shape;
    const pith_domain *domain = &launch->domain;
    const pith_index waves = domain->count / filling;
    if (shape->rows > 1) {
        const pith_index side = waves >= 1 ? PITH_GPU_GANG_ : 4 * domain->count >= filling ? 2 : 1;
        return (wish){BLOCK / 4, shape->is_strided ? 8 : 16, side, side};
    }
    /* Neighbouring threads that walk lists of their own tend to gather the same data, which a block shares.
     */
    if (shape->has_loops && shape->is_strided && !shape->in_step && !shape->stores_in_loops && waves >= 1)
        return (wish){2L * BLOCK, WARP, 1, 1};
    if (shape->has_loops) /* few threads are spread over all compute units */
        return (wish){between(WARP, domain->count / (filling / BLOCK), BLOCK), WARP, 1,
                      shape->in_step ? between(shape->is_heavy && 4 * domain->count >= filling ? 2 : 1,
                                               waves / 2, PITH_GPU_GANG_)
                                     : 1};
    const pith_index wide =
        shape->dense_bytes > 0 && waves >= 4 ? between(1, WIDE / shape->dense_bytes, PITH_GPU_GANG_) : 1;
    if (shape->transposes)
        return (wish){BLOCK / 2, 8, wide, wide};
    const pith_index several =
        shape->dense_bytes > 0 && waves >= 8 ? IN_FLIGHT / pith_larger(shape->streamed_bytes, 1) : 1;
    if (launch->kernel->rank == 1 || domain->extent[1] < 16)
        return (wish){BLOCK, BLOCK, 1,
                      shape->is_heavy || domain->extent[2] < 4096
                          ? 1
                          : between(1, several, wide > 1 && shape->dense_bytes == 8 ? 2 : PITH_GPU_GANG_)};
    const pith_index gang =
        shape->dense_bytes < 8 && domain->extent[2] >= 256 ? between(1, several / 2, wide) : 1;
    return (wish){BLOCK / 2, BLOCK / 2, between(1, (several + 1) / gang, PITH_GPU_GANG_), gang};
}

/* A kernel adds the offset itself, and a wrapped buffer may begin anywhere, so both must be aligned. */
static bool are_views_aligned(const pith_launch *launch)
{
    uint64_t low_bits = 0;
    for (int k = 0; k < launch->kernel->parameter_count; ++k) {
        const pith_view *view = pith_view_argument(launch, k);
        low_bits |=
            view ? (uintptr_t)view->address.memory->base | (uint64_t)pith_view_origin(view).offset : 0;
    }
    return low_bits % WIDE == 0;
}

static bool is_narrow(const pith_domain *domain)
{
    bool holds = true;
    for (int d = 0; d < 3; ++d)
        holds &= domain->begin[d] >= 0 && domain->begin[d] + domain->extent[d] <= PITH_NARROW_END_;
    return holds;
}

/* Blocks gather atomics in copies, if each then runs more iterations than those have elements. Returns the
 * number of blocks, which is just enough to fill the device; or 0. */
static pith_index gather_atomics(const pith_device *device, const pith_launch *launch, pith_index filling,
                                 wish *wanted, pith_variant *variant)
{
    pith_index elements = 0, bytes = 0;
    for (int k = 0; k < launch->kernel->parameter_count; ++k) {
        const int size = launch->kernel->parameters[k].gathered_bytes;
        if (size && pith_view_argument(launch, k)->is_part)
            return 0;
        elements = size ? pith_larger(elements, pith_power_above(pith_view_argument(launch, k)->bytes / size))
                        : elements;
        bytes += size;
    }
    if (elements == 0 || elements > COPY_BYTES / bytes || launch->domain.count < filling / 4)
        return 0;
    const bool may_be_large =
        ((const pith_gpu *)device->state)->is_cuda && !launch->kernel->gpu_shape.has_loops;
    const pith_index threads = may_be_large ? LARGEST_BLOCK : BLOCK, blocks = filling / threads;
    if (launch->domain.count / blocks < 2 * elements)
        return 0;
    variant->copy_elements = pith_larger(elements, pith_smaller(BLOCK, pith_power_below(COPY_BYTES / bytes)));
    wanted->threads = threads;
    return blocks;
}

/* Staging moves whole records, and the last one of a view may be cut short. */
static bool stages_records(const pith_device *device, const pith_launch *launch, pith_index filling)
{
    const pith_domain *domain = &launch->domain;
    bool has_any = false, all_fit = true;
    for (int k = 0; k < launch->kernel->parameter_count; ++k) {
        const int bytes = launch->kernel->parameters[k].staged_bytes;
        has_any |= bytes > 0;
        all_fit &=
            bytes == 0 || pith_view_argument(launch, k)->bytes / bytes - domain->begin[2] >= domain->count;
    }
    return has_any && all_fit && ((const pith_gpu *)device->state)->is_cuda && is_narrow(domain) &&
           domain->count >= filling;
}

static void cut_blocks(const pith_launch *launch, wish wanted, pith_variant *variant)
{
    const pith_domain *domain = &launch->domain;
    const int first = 3 - launch->kernel->rank;
    const pith_index each[3] = {1, wanted.rows, wanted.gang};
    pith_index room = wanted.threads;
    for (int d = 2; d >= 0; --d) {
        const pith_index extent = pith_power_above(pith_ceil_div(domain->extent[d], each[d]));
        if (domain->tile[d] != PITH_AUTO) {
            variant->tile[d] = pith_smaller(domain->tile[d], extent);
            variant->block[d] = pith_smaller(pith_power_above(variant->tile[d]), room);
        } else {
            const pith_index inner =
                pith_smaller(pith_smaller(extent, d == 2 ? wanted.width : BLOCK / 2), room);
            variant->block[d] = d < first ? 1 : d == first ? room : inner;
            variant->tile[d] = variant->block[d] * each[d];
        }
        room /= variant->block[d];
    }
    variant->threads = wanted.threads / room;
    variant->rows = wanted.rows;
    variant->gang = wanted.gang;
}

/* Says where loads and stores of WIDE bytes are possible and would pay. */
static void widen(const pith_launch *launch, pith_index skipped, pith_variant *variant)
{
    const pith_shape_ *shape = &launch->kernel->gpu_shape;
    const pith_domain *domain = &launch->domain;
    if (!variant->narrow || shape->stores_in_loops || !are_views_aligned(launch))
        return;
    const bool fits = shape->dense_bytes > 0 ? shape->dense_bytes * variant->gang <= WIDE
                                             : shape->has_records && !shape->is_strided;
    /* With its margins, a row is likely to be as long as the views' rows are. */
    const pith_index row = launch->kernel->rank > 1 ? 2 * domain->begin[2] + domain->extent[2] : 0;
    variant->adjacent = variant->gang > 1 && fits && shape->rows == 1 &&
                        (domain->begin[2] - skipped) % variant->gang == 0 && row % variant->gang == 0;
    if (variant->adjacent && shape->transposes && domain->begin[1] % variant->rows == 0)
        variant->square = shape->stores_across ? PITH_BY_LANES_ : PITH_BY_ROWS_;
    variant->aligned = variant->adjacent || shape->has_records || shape->rows > 1;
}

pith_tiling pith_shape_range(const pith_device *device, const pith_launch *launch, pith_index most_threads,
                             pith_variant *variant)
{
    const pith_domain *domain = &launch->domain;
    const pith_shape_ *shape = &launch->kernel->gpu_shape;
    const int first = 3 - launch->kernel->rank;
    const pith_index filling = pith_larger(device->info.compute_units, FEWEST_UNITS) * RESIDENT;
    const bool is_tiled =
        domain->tile[0] != PITH_AUTO || domain->tile[1] != PITH_AUTO || domain->tile[2] != PITH_AUTO;
    wish wanted = is_tiled ? (wish){BLOCK, BLOCK / 2, 1, 1} : wish_for(launch, filling);
    const pith_index gatherers = is_tiled ? 0 : gather_atomics(device, launch, filling, &wanted, variant);
    variant->stages =
        !is_tiled && !gatherers && most_threads >= BLOCK && stages_records(device, launch, filling);
    wanted = variant->stages ? (wish){BLOCK, BLOCK, 1, 1} : wanted;
    wanted.threads = pith_smaller(wanted.threads, pith_power_below(most_threads));
    cut_blocks(launch, wanted, variant);
    pith_tiling made = {{variant->tile[0], variant->tile[1], variant->tile[2]}, 0};
    if (gatherers) {
        pith_index tiles = 1;
        for (int d = first; d < 3; ++d)
            tiles *= pith_ceil_div(domain->extent[d], made.tile[d]);
        made.tile[first] *= pith_smaller(pith_ceil_div(tiles, gatherers),
                                         pith_ceil_div(domain->extent[first], made.tile[first]));
    }
    variant->narrow = is_narrow(domain) && made.tile[0] * made.tile[1] * made.tile[2] < PITH_NARROW_END_;
    if (!is_tiled && !variant->stages && variant->narrow && shape->dense_bytes > 0 &&
        domain->extent[2] >= BLOCK && domain->count >= filling)
        made.skipped = domain->begin[2] % WARP;
    variant->skips = made.skipped > 0;
    if (((const pith_gpu *)device->state)->is_cuda && !variant->stages)
        widen(launch, made.skipped, variant);
    variant->ahead = device->info.is_gpu && shape->has_loops && 4 * domain->count < filling &&
                     wanted.rows * wanted.gang == 1;
    /* That lets a thread have all the registers that it can use for loads in flight. */
    const bool only_reads = shape->has_loops && !shape->stores_in_loops;
    variant->resident =
        variant->ahead || shape->rows > 1 || (only_reads && (shape->in_step || !shape->is_heavy));
    return made;
}
