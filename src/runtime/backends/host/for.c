/* Ranges and leagues without reducers, on a CPU. */
#include "runtime/backends/host/run.h"
#include "runtime/core/integers.h"

enum {
    USUAL_THREADS = 16,   /* stands for their number where the blocks must not depend on it */
    TRANSPOSED_SIDE = 64, /* a tile's lines of both views fit in the first-level cache */
    SHARED_COLUMNS =
        32, /* where rows share loads, a tile is a narrow column of gangs, which find those in a cache */
    SHARED_GANGS = 8,
    SLAB_PLANES = 16,
    SLAB_AREA = 12 << 10, /* so a stencil finds its neighbouring planes in a core's own cache */
};

typedef struct {
    pith_index extent[3], count[3];
} tiling;

/* Where it matters, each block is one call of the loop, so that an index is always in the same place in it:
 * the vector part or the scalar rest. Blocks are long enough to vectorise, unless that would leave too few to
 * share. */
static pith_index block_length(pith_index count)
{
    const pith_index few = pith_smaller(pith_power_below(count / 64), 64);
    return pith_larger(few, pith_smaller(pith_power_below(count / 256), 4096));
}

/* Whole gangs, unless the threads would then have unequal shares. */
static pith_index gang_length(const pith_run *run, pith_index lanes)
{
    const pith_domain *domain = &run->launch->domain;
    const pith_index threads = run->launch->kernel->lanes_differ ? USUAL_THREADS : run->runner.threads;
    const pith_index share = pith_ceil_div(domain->count, threads);
    return share >= 8 * lanes
               ? lanes
               : pith_smaller(pith_align(pith_ceil_div(share, pith_ceil_div(share, lanes)), 8), lanes);
}

/* At most `most`, and such that the last part is nearly as long as the others. */
static pith_index even_part(pith_index whole, pith_index most)
{
    return pith_ceil_div(whole, pith_ceil_div(whole, most));
}

/* 0 leaves the choice to the range's size. */
static void choose_tile(const pith_run *run, pith_index wanted[3])
{
    const pith_shape_ *shape = &run->launch->kernel->cpu_shape;
    const pith_domain *domain = &run->launch->domain;
    const bool many_rows = domain->extent[0] * domain->extent[1] >= 1024;
    if (shape->transposes) {
        wanted[1] = wanted[2] = TRANSPOSED_SIDE;
    } else if (shape->rows > 1) {
        wanted[2] = domain->extent[2] / 4 < shape->lanes ? domain->extent[2]
                                                         : pith_larger(shape->lanes, SHARED_COLUMNS);
        wanted[1] = shape->rows *
                    pith_smaller(pith_ceil_div(domain->count, 256 * wanted[2] * shape->rows), SHARED_GANGS);
    } else if (many_rows) {
        wanted[2] = domain->extent[2];
        if (domain->extent[0] / 4 >= SLAB_PLANES && domain->extent[1] * domain->extent[2] / 4 >= SLAB_AREA) {
            wanted[0] = even_part(domain->extent[0], SLAB_PLANES);
            wanted[1] = even_part(domain->extent[1], pith_larger(SLAB_AREA / domain->extent[2], 8));
        }
    } else if (shape->in_step) {
        wanted[2] =
            pith_larger(gang_length(run, shape->lanes), shape->lanes > 64 ? 0 : block_length(domain->count));
    }
}

static tiling tile_range(const pith_run *run)
{
    const pith_domain *domain = &run->launch->domain;
    tiling tiles = {{1, 1, 1}, {1, 1, 1}};
    pith_index room = block_length(domain->count), wanted[3] = {0};
    choose_tile(run, wanted);
    for (int d = 2; d >= 0; --d) {
        if (domain->extent[d] <= 1) /* the divisions below are much of a short launch */
            continue;
        const pith_index automatic = pith_larger(wanted[d] ? wanted[d] : room, 1);
        tiles.extent[d] =
            pith_smaller(domain->tile[d] == PITH_AUTO ? automatic : domain->tile[d], domain->extent[d]);
        tiles.count[d] = pith_ceil_div(domain->extent[d], tiles.extent[d]);
        room /= tiles.extent[d];
    }
    return tiles;
}

static void run_tiles(pith_run *run, const void *plan, pith_work_ *work, pith_index first, pith_index end)
{
    const tiling *tiles = plan;
    const pith_domain *domain = &run->launch->domain;
    const pith_index row = first / tiles->count[2];
    pith_index at[3] = {row / tiles->count[1], row % tiles->count[1], first % tiles->count[2]};
    for (pith_index tile = first; tile < end; ++tile) {
        for (int d = 0; d < 3; ++d) {
            const pith_index offset = at[d] * tiles->extent[d];
            work->begin[d] = domain->begin[d] + offset;
            work->end[d] = work->begin[d] + pith_smaller(tiles->extent[d], domain->extent[d] - offset);
        }
        pith_run_loop(run, work);
        for (int d = 2; d >= 0 && ++at[d] == tiles->count[d]; --d)
            at[d] = 0;
    }
}

/* Blocks of a range of rank 1, in one call. */
static void run_line(pith_run *run, const void *plan, pith_work_ *work, pith_index first, pith_index end)
{
    const pith_index block = ((const tiling *)plan)->extent[2];
    const pith_domain *domain = &run->launch->domain;
    work->begin[2] = domain->begin[2] + first * block;
    work->end[2] = domain->begin[2] + (end * block < domain->count ? end * block : domain->count);
    pith_run_loop(run, work);
}

static void run_teams(pith_run *run, const void *plan, pith_work_ *work, pith_index first, pith_index end)
{
    (void)plan;
    work->begin[2] = first;
    work->end[2] = end;
    pith_run_loop(run, work);
}

pith_status pith_run_for(pith_run *run)
{
    PITH_TRY(pith_run_reserve(run, 0));
    if (run->launch->kernel->pattern == PITH_PATTERN_TEAM_) {
        pith_run_share(run, run_teams, NULL, run->launch->domain.count, 1);
    } else {
        const tiling tiles = tile_range(run);
        const bool merges = run->launch->kernel->rank == 1 && !run->launch->kernel->lanes_differ;
        pith_run_share(run, merges ? run_line : run_tiles, &tiles,
                       tiles.count[0] * tiles.count[1] * tiles.count[2],
                       tiles.extent[0] * tiles.extent[1] * tiles.extent[2]);
    }
    return PITH_OK;
}
