#include "runtime/backends/gpu/range_shape.h"

#include "runtime/core/integers.h"

#include <pith/detail/grid.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    WARP = 32,
    RESIDENT = 2048, /* threads that fill a compute unit */
    FEWEST_UNITS =
        16,    /* that any device is taken to have, so that a CPU's driver has few variants to compile */
    WIDE = 16, /* bytes in one load */
    COPY_BYTES = 32 << 10, /* of scratch, which OpenCL promises */
    AHEAD = 16,
};

/* What a block should be like, before the range's extents have their say. */
typedef struct {
    pith_index threads, width, rows, gang;
} wish;

static pith_index between(pith_index low, pith_index value, pith_index high)
{
    return pith_larger(low, pith_smaller(pith_power_below(value), high));
}

/* `waves` is how many times the range would fill the device, at one iteration a thread. */
static wish wish_for(const pith_launch *launch, pith_index threads, pith_index filling)
{
    const pith_shape_ *shape = &launch->kernel->gpu_shape;
    const pith_domain *domain = &launch->domain;
    const pith_index waves = domain->count / filling;
    if (shape->rows > 1) {
        const pith_index side = waves >= 2 ? PITH_GPU_GANG_ : 2 * domain->count >= filling ? 2 : 1;
        return (wish){pith_smaller(threads, 128), shape->is_strided ? 8 : 16, side, side};
    }
    if (shape->has_loops) /* few threads are spread over all compute units */
        return (wish){pith_smaller(threads, between(WARP, domain->count / (filling / 256), threads)), 128, 1,
                      shape->in_step ? between(1, waves, PITH_GPU_GANG_) : 1};
    if (shape->transposes)
        return (wish){threads, 8, 1, waves >= 4 ? 4 : 1};
    const pith_index several = waves >= 8 ? PITH_GPU_GANG_ : 1;
    if (launch->kernel->rank == 1 || domain->extent[1] < 16)
        return (wish){threads, 128, 1, domain->extent[2] >= 4096 ? several : 1};
    return (wish){threads, 64, several,
                  shape->dense_bytes > 0 && shape->dense_bytes < 8 && domain->extent[2] >= 256 ? several : 1};
}

static bool are_views_aligned(const pith_launch *launch)
{
    uint64_t low_bits = 0;
    for (int k = 0; k < launch->kernel->parameter_count; ++k) {
        const pith_view *view = pith_view_argument(launch, k);
        low_bits |= view ? (uintptr_t)view->address.memory->base + (uint64_t)view->address.offset : 0;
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

/* A block gathers atomics in copies if it then runs several times more iterations than they have elements. */
static void gather_atomics(const pith_launch *launch, pith_index filling, pith_variant *variant)
{
    pith_index elements = 0, bytes = 0;
    for (int k = 0; k < launch->kernel->parameter_count; ++k) {
        const int size = launch->kernel->parameters[k].gathered_bytes;
        elements = size ? pith_larger(elements, pith_power_above(pith_view_argument(launch, k)->bytes / size))
                        : elements;
        bytes += size;
    }
    const int outermost = 3 - launch->kernel->rank;
    const pith_index tile = variant->tile[0] * variant->tile[1] * variant->tile[2];
    const pith_index turns = pith_smaller(
        between(1, launch->domain.count / (2 * filling / variant->threads * tile), 1024),
        pith_power_above(pith_ceil_div(launch->domain.extent[outermost], variant->tile[outermost])));
    if (elements == 0 || elements > COPY_BYTES / bytes || turns * tile < 2 * elements ||
        launch->domain.count < filling / 4)
        return;
    variant->copy_elements = pith_larger(elements, pith_smaller(256, pith_power_below(COPY_BYTES / bytes)));
    variant->tile[outermost] *= turns;
}

void pith_shape_range(const pith_device *device, const pith_launch *launch, pith_index threads,
                      pith_variant *variant)
{
    const pith_domain *domain = &launch->domain;
    const pith_shape_ *shape = &launch->kernel->gpu_shape;
    const pith_gpu *gpu = device->state;
    const int rank = launch->kernel->rank;
    const pith_index filling = pith_larger(device->info.compute_units, FEWEST_UNITS) * RESIDENT;
    const bool is_tiled =
        domain->tile[0] != PITH_AUTO || domain->tile[1] != PITH_AUTO || domain->tile[2] != PITH_AUTO;
    wish wanted = is_tiled ? (wish){threads, 128, 1, 1} : wish_for(launch, threads, filling);
    long ahead = AHEAD, adjacent = 1; /*TMP*/
    if (getenv("PITH_WISH")) {
        long t, w, r, g;
        sscanf(getenv("PITH_WISH"), "%ld,%ld,%ld,%ld,%ld,%ld", &t, &w, &r, &g, &ahead, &adjacent);
        wanted = (wish){t ? t : wanted.threads, w ? w : wanted.width, r && rank > 1 ? r : wanted.rows,
                        g ? g : wanted.gang};
    } /*TMP*/
    const pith_index each[3] = {1, wanted.rows, wanted.gang};
    pith_index room = wanted.threads;
    for (int d = 2; d >= 0; --d) {
        const pith_index extent = pith_power_above(pith_ceil_div(domain->extent[d], each[d]));
        if (domain->tile[d] != PITH_AUTO) {
            variant->tile[d] = pith_smaller(domain->tile[d], extent);
            variant->block[d] = pith_smaller(pith_power_above(variant->tile[d]), room);
        } else {
            const pith_index inner = pith_smaller(pith_smaller(extent, d == 2 ? wanted.width : 128), room);
            variant->block[d] = d < 3 - rank ? 1 : d == 3 - rank ? room : inner;
            variant->tile[d] = variant->block[d] * each[d];
        }
        room /= variant->block[d];
    }
    variant->threads = wanted.threads / room;
    variant->rows = wanted.rows;
    variant->gang = wanted.gang;
    variant->narrow =
        is_narrow(domain) && variant->tile[0] * variant->tile[1] * variant->tile[2] < PITH_NARROW_END_;
    variant->aligned = gpu->is_cuda && (wanted.gang > 1 || shape->has_loops) && are_views_aligned(launch);
    variant->adjacent = adjacent && variant->aligned && variant->narrow && wanted.gang > 1 &&
                        shape->dense_bytes > 0 && shape->dense_bytes * wanted.gang <= WIDE &&
                        domain->begin[2] % wanted.gang == 0 &&
                        (rank == 1 || domain->extent[2] % wanted.gang == 0);
    variant->ahead = device->info.is_gpu && shape->has_loops && 4 * domain->count < filling ? ahead : 0;
    if (!is_tiled)
        gather_atomics(launch, filling, variant);
}
