/* Plans and launches the grouping that group_radix_kernels.h describes. */
#include "runtime/core/integers.h"
#include "runtime/core/types.h"
#include "sparse/build/group.h"
#include "sparse/build/group_radix_kernels.h"

#include <pith/algorithms.h>

/* The longer a tile, the longer the runs that it writes. Two of these fit on a compute unit. Where there is
 * no GPU they are small, so that short lists have several. */
enum { MOST_BITS = 8, GPU_MEMBERS = 16, OTHER_MEMBERS = 3, RESIDENT_THREADS = 1024 };

/* Members with one lane each must be many, and so their tallies short. */
enum { SCALAR_BITS = 6, SCALAR_MEMBERS = 64 };

/* The list between two passes. */
typedef struct {
    pith_view targets, columns, values;
} stage;

typedef struct {
    pith_queue *queue;
    pith_index entries, tiles;
    int passes, bits, words, members, lanes, held;
    pith_view *offsets, *counts;
    bool paired;
} grouping;

static pith_index tile_length(const grouping *job)
{
    return (pith_index)job->members * job->lanes * job->held;
}

static pith_status plan(grouping *job, pith_index rows)
{
    const pith_device_info *device = &job->queue->device->info;
    const int all_bits = (int)pith_larger(__builtin_ctzl((uint64_t)pith_power_above(rows)), 1);
    const bool scalar = pith_parallelism_of(job->queue) == PITH_TEAMS;
    job->passes = (int)pith_ceil_div(all_bits, scalar ? SCALAR_BITS : MOST_BITS);
    job->bits = scalar ? SCALAR_BITS : (int)pith_ceil_div(all_bits, job->passes);
    const pith_policy team = pith_league(1, scalar           ? SCALAR_MEMBERS
                                            : device->is_gpu ? GPU_MEMBERS
                                                             : OTHER_MEMBERS);
    PITH_TRY(
        pith_league_shape(job->queue->device, pith_vectorized(team, PITH_AUTO), &job->members, &job->lanes));
    const pith_index tables = (job->members + 4) * (pith_index)sizeof(int32_t) << job->bits;
    const pith_index entry_bytes = (1 + pith_ceil_div(job->words, 2)) * (pith_index)sizeof(uint64_t);
    job->held = (int)pith_smaller(
        (device->scratch_bytes - tables) / (entry_bytes * job->members * job->lanes), PITH_MOST_HELD);
    job->tiles = pith_ceil_div(job->entries, tile_length(job));
    return PITH_OK;
}

static pith_status move_by_digit(const grouping *job, int digit, int32_t source, stage *from, stage *to)
{
    const pith_policy tiles = pith_vectorized(pith_league(job->tiles, job->members), PITH_AUTO);
    const pith_digit_pass pass = {job->entries, digit * job->bits};
    const pith_index digits = (pith_index)1 << job->bits, length = tile_length(job);
    PITH_TRY(pith_count_digits(job->queue, tiles, pass, job->bits, job->held, &from->targets, job->counts,
                               digits));
    PITH_TRY(pith_prefix_sum_exclusive(job->queue, job->counts, job->counts));
    return pith_move_by_digit(job->queue, pith_resident(tiles, RESIDENT_THREADS), pass, job->bits, job->held,
                              source, job->words, job->paired, job->counts, job->offsets, &from->targets,
                              &from->columns, &from->values, &to->targets, &to->columns, &to->values,
                              job->members * digits + 1, digits, length,
                              length * pith_ceil_div(job->words, 2));
}

/* Array `k` of several that lie, each aligned, in one view. */
static pith_view array_in(const pith_view *all, int arrays, int k, pith_index count)
{
    return pith_view_window(all, all->info.count / arrays * k, all->info.type, count);
}

/* The passes go to and fro between two stages of the workspace. Only the last needs the result, so that is
 * allocated, which takes about as long as a pass, while the device is busy. */
static pith_status move_by_digits(const grouping *job, const pith_entry_list *list,
                                  const pith_workspace *workspace, pith_matrix **matrix)
{
    const pith_index entries = job->entries;
    const pith_view *indices = &workspace->view[0], *values = &workspace->view[1],
                    *first_rows = &workspace->view[3];
    stage from = {pith_view_window(list->targets, 0, PITH_I32, entries),
                  list->columns ? pith_view_window(list->columns, 0, PITH_I32, entries) : *first_rows,
                  pith_value_words(list->values, list->targets)};
    for (int digit = 0; digit < job->passes; ++digit) {
        stage to = {array_in(indices, 4, digit % 2, entries), array_in(indices, 4, 2 + digit % 2, entries),
                    array_in(values, 2, digit % 2, entries * job->words)};
        if (digit == job->passes - 1) {
            PITH_TRY(pith_matrix_allocate(job->queue, list->rows, list->cols, entries,
                                          pith_value_type(list->values), matrix));
            const pith_matrix_info *made = &(*matrix)->info;
            to.columns = pith_view_window(made->columns, 0, PITH_I32, entries);
            to.values = pith_value_words(made->values, made->columns);
        }
        if (entries > 0)
            PITH_TRY(
                move_by_digit(job, digit, digit == 0 ? pith_source_of(list) : PITH_FROM_COLUMNS, &from, &to));
        from = to;
    }
    return pith_find_row_starts(job->queue, pith_range(0, list->rows + 1), entries, &from.targets,
                                (*matrix)->info.offsets);
}

pith_status pith_group_by_radix(pith_queue *queue, const pith_entry_list *list, pith_matrix **matrix)
{
    pith_view no_offsets = pith_view_window(list->targets, 0, PITH_I64, 0);
    grouping job = {queue, list->targets->info.count, .words = pith_words_per_value(list->values),
                    .offsets = list->offsets ? list->offsets : &no_offsets,
                    .paired = pith_words_are_paired(list->values)};
    PITH_TRY(plan(&job, list->rows));
    const bool finds_rows = pith_source_of(list) == PITH_FROM_OFFSETS && job.entries > 0;
    const pith_index room = pith_align(job.entries, PITH_ALIGNMENT);
    PITH_WORKSPACE(workspace, queue, {PITH_I32, 4 * room}, {PITH_U32, 2 * room * job.words},
                   {PITH_I64, job.tiles << job.bits},
                   {PITH_I32, finds_rows ? job.tiles * job.members + 1 : 0});
    job.counts = &workspace.view[2];
    if (finds_rows)
        PITH_TRY(
            pith_index_stretches(queue, list->offsets, tile_length(&job) / job.members, &workspace.view[3]));
    return move_by_digits(&job, list, &workspace, matrix);
}
