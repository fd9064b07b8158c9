/* Plans and launches the sort that tiles_kernels.h describes. */
#include "algorithms/sort/job.h"
#include "algorithms/sort/tiles_kernels.h"
#include "runtime/core/integers.h"

enum { HISTOGRAM_MEMBERS = 32, HISTOGRAM_SCRATCH = 136 << 10, LONG_WAVES = 2 };

/* Where there is no GPU, teams and portions are small, so that short arrays have several. */
enum { CHECKED_MEMBERS = 3, CHECKED_PORTION = 4 };

/* A tile's members, the keys that each lane holds, and the threads that should share a compute unit. */
typedef struct {
    int members, held, resident;
} tile_config;

/* The longer a tile, the longer the runs that it writes, until the registers run out. By the words in a key
 * less one, and in a value. An array that would not give each compute unit LONG_WAVES of these gets short
 * tiles. */
static const tile_config long_tiles[2][3] = {{{16, 32, 1024}, {32, 24, 1024}, {16, 32, 512}},
                                             {{16, 40, 512}, {16, 40, 512}, {16, 32, 512}}};
static const tile_config short_tiles = {16, 16, 1024};

typedef struct {
    int members, threads;
} shape;

typedef struct {
    shape team;
    int held, resident;
    pith_index length, stage_bytes; /* of one tile */
    pith_index count, per_portion;
} tiling;

static pith_policy league_of(pith_index teams, int members)
{
    return pith_vectorized(pith_league(teams, members), PITH_AUTO);
}

static pith_status shape_team(const pith_device *device, int wished_members, shape *team)
{
    int lanes = 1;
    const pith_policy league = league_of(1, device->info.is_gpu ? wished_members : CHECKED_MEMBERS);
    PITH_TRY(pith_league_shape(device, league, &team->members, &lanes));
    team->threads = team->members * lanes;
    return PITH_OK;
}

static pith_status fit_tiles(const pith_sort_job *job, tile_config wished, tiling *tiles)
{
    const pith_device *device = job->queue->device;
    PITH_TRY(shape_team(device, wished.members, &tiles->team));
    const pith_index element = pith_larger(job->keys->element_bytes, 4 * (pith_index)job->words);
    const pith_index rows = tiles->team.members + 4; /* tallies, runs, two of shifts, and one for the rest */
    const pith_index room = device->info.scratch_bytes - rows * (pith_index)sizeof(uint32_t[PITH_DIGITS]);
    tiles->held = (int)pith_smaller(room / (element * tiles->team.threads), wished.held);
    tiles->resident = wished.resident;
    tiles->length = (pith_index)tiles->held * tiles->team.threads;
    tiles->stage_bytes = tiles->length * element;
    tiles->count = pith_ceil_div(job->count, tiles->length);
    tiles->per_portion = device->info.is_gpu ? (PITH_TILE_TOTAL - 1) / tiles->length : CHECKED_PORTION;
    return PITH_OK;
}

static pith_status plan_tiles(const pith_sort_job *job, tiling *tiles)
{
    PITH_TRY(fit_tiles(job, long_tiles[job->keys->element_bytes / 8][job->words], tiles));
    const bool fills_device = tiles->count >= LONG_WAVES * (pith_index)job->queue->device->info.compute_units;
    return fills_device ? PITH_OK : fit_tiles(job, short_tiles, tiles);
}

static pith_status histogram(pith_sort_job *job, pith_view *bins, pith_view *tile_status)
{
    const pith_device_info *device = &job->queue->device->info;
    shape team;
    PITH_TRY(shape_team(job->queue->device, HISTOGRAM_MEMBERS, &team));
    const pith_index slots = job->keys->element_bytes * PITH_DIGITS;
    const pith_index tables =
        pith_smaller(device->scratch_bytes, HISTOGRAM_SCRATCH) / (slots * (pith_index)sizeof(uint32_t));
    const pith_index copies = pith_smaller(pith_power_below(tables - 1), team.threads / team.members);
    const pith_index busy =
        pith_smaller(pith_ceil_div(job->count, 4 * (pith_index)team.threads), device->compute_units);
    const pith_index teams =
        pith_larger(busy, pith_ceil_div(job->count, INT32_MAX)); /* tallies have 32 bits */
    return PITH_FOR_KEYS(job, pith_sort_histogram, )(job->queue, league_of(teams, team.members), job->count,
                                                     tile_status->info.count, job->order, (int)copies,
                                                     job->keys, bins, tile_status, slots * copies, slots);
}

static pith_status sweep(pith_sort_job *job, const tiling *tiles, int pass, pith_view *bins,
                         pith_view *tile_status)
{
    const int kind = job->words < 2                        ? job->words
                     : pith_starts_aligned(job->values, 8) ? PITH_LONG_VALUES
                                                           : PITH_SPLIT_VALUES;
    const bool wide = tiles->count > tiles->per_portion;
    pith_sweep portion = {.count = job->count, .shift = pass * PITH_DIGIT_BITS, .page = pass};
    for (; portion.first_tile < tiles->count; portion.first_tile += tiles->per_portion) {
        const pith_index teams = pith_smaller(tiles->count - portion.first_tile, tiles->per_portion);
        PITH_TRY(PITH_FOR_KEYS(job, pith_sort_sweep, )(
            job->queue, pith_resident(league_of(teams, tiles->team.members), tiles->resident), portion,
            job->order, kind, tiles->held, wide, bins, tile_status, &job->keys[0], &job->keys[1],
            &job->values[0], &job->values[1], (pith_index)tiles->team.members * PITH_DIGITS, PITH_DIGITS,
            PITH_DIGITS, tiles->stage_bytes / 8, 2));
        portion.page += (int32_t)job->keys->element_bytes;
    }
    return PITH_OK;
}

pith_status pith_sort_in_tiles(pith_sort_job *job)
{
    tiling tiles;
    PITH_TRY(plan_tiles(job, &tiles));
    const pith_index passes = job->keys->element_bytes;
    const pith_index pages = passes * (pith_ceil_div(tiles.count, tiles.per_portion) + 1);
    PITH_SCOPED(pith_workspace) workspace;
    PITH_TRY(pith_sort_begin(job, (pith_need){PITH_U64, 1 + pages * PITH_PAGE_WORDS},
                             (pith_need){PITH_U32, (PITH_LOOK_BACK + tiles.count) * PITH_DIGITS},
                             &workspace));
    pith_view *bins = &workspace.view[2], *tile_status = &workspace.view[3];
    PITH_TRY(pith_fill(job->queue, bins, PITH_U64, &(uint64_t){0}));
    PITH_TRY(histogram(job, bins, tile_status));
    for (int pass = 0; pass < passes; ++pass)
        PITH_TRY(sweep(job, &tiles, pass, bins, tile_status));
    return pith_sort_finish(job, bins);
}
