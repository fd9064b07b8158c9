/* Plans and launches the sort that tiles_kernels.h describes. */
#include "algorithms/sort/job.h"
#include "algorithms/sort/tiles_kernels.h"
#include "core/integers.h"

enum {
    SURVEY_MEMBERS = 32,
    SURVEY_SCRATCH = 136 << 10,
    CHECKED_MEMBERS =
        3, /* where there is no GPU, teams and portions are small, so that short arrays have several */
    CHECKED_PORTION = 4,
};

/* A tile's members, and the keys that a lane holds, by the 32-bit words in a key and its value. The longer
 * the tile, the longer the runs that it writes; registers and scratch set the limit. */
static const struct {
    int members, held;
} long_tiles[] = {[1] = {16, 24}, [2] = {16, 20}, [3] = {16, 24}, [4] = {16, 20}};

typedef struct {
    int members, threads;
} shape;

typedef struct {
    shape team;
    int held;
    pith_index length, count, per_portion;
} tiling;

static pith_status shape_team(const pith_sort_job *job, int wished_members, shape *team)
{
    int lanes = 1;
    const pith_status status =
        pith_league_shape(job->queue->device, pith_vectorized(pith_league(1, wished_members), PITH_AUTO),
                          &team->members, &lanes);
    team->threads = team->members * lanes;
    return status;
}

static pith_policy league_of(shape team, pith_index teams)
{
    return pith_vectorized(pith_league(teams, team.members), PITH_AUTO);
}

static pith_status plan_tiles(const pith_sort_job *job, tiling *tiles)
{
    const pith_device_info *device = &job->queue->device->info;
    const pith_index pair = job->keys->element_bytes + 4 * (pith_index)job->words;
    const pith_status status =
        shape_team(job, device->is_gpu ? long_tiles[pair / 4].members : CHECKED_MEMBERS, &tiles->team);
    if (status)
        return status;
    const pith_index tables = (tiles->team.members + 4) * (pith_index)sizeof(uint32_t[PITH_DIGITS]);
    tiles->held = (int)pith_smaller((device->scratch_bytes - tables) / (pair * tiles->team.threads),
                                    long_tiles[pair / 4].held);
    tiles->length = (pith_index)tiles->held * tiles->team.threads;
    tiles->count = pith_pieces(job->count, tiles->length);
    tiles->per_portion = device->is_gpu ? (PITH_POST_TOTAL - 1) / tiles->length : CHECKED_PORTION;
    return PITH_OK;
}

static pith_status survey(pith_sort_job *job, pith_view *ledger, pith_view *posts)
{
    const pith_device_info *device = &job->queue->device->info;
    shape team;
    const pith_status status = shape_team(job, device->is_gpu ? SURVEY_MEMBERS : CHECKED_MEMBERS, &team);
    if (status)
        return status;
    const pith_index slots = job->keys->element_bytes * PITH_DIGITS;
    const pith_index tables =
        pith_smaller(device->scratch_bytes, SURVEY_SCRATCH) / (slots * (pith_index)sizeof(uint32_t));
    const pith_index copies = pith_smaller(pith_power_below(tables - 1), team.threads / team.members);
    const pith_index busy =
        pith_smaller(pith_pieces(job->count, 4 * (pith_index)team.threads), device->compute_units);
    const pith_index teams =
        pith_larger(busy, pith_pieces(job->count, INT32_MAX)); /* each counts in 32 bits */
    return PITH_FOR_KEYS(job, pith_sort_survey_digits, )(job->queue, league_of(team, teams), job->count,
                                                         posts->info.count, job->order, (int)copies,
                                                         job->keys, ledger, posts, slots * copies, slots);
}

static pith_status sweep(pith_sort_job *job, const tiling *tiles, int pass, pith_view *ledger,
                         pith_view *posts)
{
    const int kind = job->words < 2                        ? job->words
                     : pith_starts_aligned(job->values, 8) ? PITH_LONG_VALUES
                                                           : PITH_SPLIT_VALUES;
    const bool wide = tiles->count > tiles->per_portion;
    pith_sweep portion = {.count = job->count, .shift = pass * PITH_DIGIT_BITS, .page = pass};
    pith_status status = PITH_OK;
    for (; !status && portion.first_tile < tiles->count; portion.first_tile += tiles->per_portion) {
        const pith_index teams = pith_smaller(tiles->count - portion.first_tile, tiles->per_portion);
        status = PITH_FOR_KEYS(job, pith_sort_sweep, )(
            job->queue, league_of(tiles->team, teams), portion, job->order, kind, tiles->held, wide, ledger,
            posts, &job->keys[0], &job->keys[1], &job->values[0], &job->values[1],
            (pith_index)tiles->team.members * PITH_DIGITS, PITH_DIGITS, PITH_DIGITS, tiles->length,
            tiles->length * job->words / 2, 2);
        portion.page += (int32_t)job->keys->element_bytes;
    }
    return status;
}

pith_status pith_sort_in_tiles(pith_sort_job *job)
{
    tiling tiles;
    pith_status status = plan_tiles(job, &tiles);
    if (status)
        return status;
    const pith_index passes = job->keys->element_bytes;
    const pith_index pages = passes * (pith_pieces(tiles.count, tiles.per_portion) + 1);
    pith_loan loan;
    pith_view *ledger = &loan.view[2], *posts = &loan.view[3];
    status = pith_sort_borrow(job, (pith_need){PITH_U64, 1 + pages * PITH_PAGE_WORDS},
                              (pith_need){PITH_U32, (PITH_LOOK_BACK + tiles.count) * PITH_DIGITS}, &loan);
    if (!status)
        status = pith_fill(job->queue, ledger, PITH_U64, &(uint64_t){0});
    if (!status)
        status = survey(job, ledger, posts);
    for (int pass = 0; !status && pass < passes; ++pass)
        status = sweep(job, &tiles, pass, ledger, posts);
    if (!status)
        status = pith_sort_finish(job, ledger);
    pith_loan_end(&loan);
    return status;
}
