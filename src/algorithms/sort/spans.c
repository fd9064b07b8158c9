/* Plans and launches the sort that spans_kernels.h describes. */
#include "algorithms/sort/job.h"
#include "algorithms/sort/spans_kernels.h"
#include "runtime/core/integers.h"

enum {
    TEAMS_PER_UNIT = 8,     /* on a device that has teams */
    SHORTEST_SPAN = 8192,   /* a team pays for a table of counts */
    LONGEST_SPAN = 1 << 30, /* and counts in 32 bits */
    SHORTEST_SPLIT = 1 << 15,
};

/* What a pass needs beside the keys. */
typedef struct {
    pith_view *varying, *counts;
} tables;

static pith_index most_teams(const pith_sort_job *job)
{
    const pith_index per_unit = pith_parallelism_of(job->queue) == PITH_HOST_THREADS ? 1 : TEAMS_PER_UNIT;
    return pith_larger(job->queue->device->info.compute_units * per_unit,
                       pith_ceil_div(job->count, LONGEST_SPAN));
}

static pith_sort_pass plan_pass(const pith_sort_job *job, int shift)
{
    const pith_index span = pith_larger(pith_ceil_div(job->count, most_teams(job)), SHORTEST_SPAN);
    return (pith_sort_pass){.count = job->count, .span = span, .order = job->order, .shift = shift};
}

static pith_status run_pass(pith_sort_job *job, pith_sort_pass pass, tables with)
{
    const pith_index teams = pith_ceil_div(pass.count, pass.span);
    const pith_policy league = pith_league(teams, 1);
    pith_view counts = pith_view_window(with.counts, 0, PITH_I64, teams * PITH_DIGITS);
    pith_view places = pith_view_window(with.counts, 0, PITH_I64, teams * PITH_DIGITS + 1);
    PITH_TRY(PITH_FOR_KEYS(job, pith_sort_count, )(job->queue, league, pass, with.varying, &counts,
                                                   &job->keys[0], &job->keys[1]));
    PITH_TRY(pith_prefix_sum_exclusive(job->queue, &places, &counts));
    return PITH_FOR_KEYS(job, pith_sort_move, )(job->queue, league, pass, with.varying, &counts, job->words,
                                                &job->keys[0], &job->keys[1], &job->values[0],
                                                &job->values[1]);
}

pith_status pith_sort_finish(pith_sort_job *job, pith_view *varying)
{
    const pith_index key_words = job->keys->bytes / 4;
    pith_view keys = pith_view_window(&job->keys[0], 0, PITH_U32, key_words);
    pith_view spare_keys = pith_view_window(&job->keys[1], 0, PITH_U32, key_words);
    const pith_index teams = pith_smaller(pith_ceil_div(key_words, SHORTEST_SPAN), most_teams(job));
    return pith_sort_return(job->queue, pith_league(teams, PITH_AUTO), varying, key_words, &keys, &spare_keys,
                            job->count * job->words, &job->values[0], &job->values[1]);
}

static pith_status sort_from_lowest_digit(pith_sort_job *job, tables with)
{
    PITH_TRY(PITH_FOR_KEYS(job, pith_sort_varying_bits, _into)(job->queue, pith_range(0, job->count),
                                                               with.varying, job->order, job->keys));
    for (int shift = 0; shift < 8 * job->keys->element_bytes; shift += PITH_DIGIT_BITS)
        PITH_TRY(run_pass(job, plan_pass(job, shift), with));
    return pith_sort_finish(job, with.varying);
}

/* ---- On the host's threads ---- */

/* Keys [begin, end) as a job of their own, whose first arrays are those that they are now in. */
static pith_sort_job part_of(const pith_sort_job *whole, pith_index begin, pith_index end, bool away)
{
    pith_sort_job part = *whole;
    part.count = end - begin;
    for (int k = 0; k < 2; ++k) {
        part.keys[k] = pith_view_window(&whole->keys[k != away], begin, whole->keys->info.type, part.count);
        part.values[k] = pith_view_window(&whole->values[k != away], begin * part.words, PITH_U32,
                                          part.count * part.words);
    }
    return part;
}

/* Moves keys [begin, end) to the other array, in the order of their highest digit that varies, and lists the
 * buckets. If all are equal, they move to the caller's array, and the buckets stay empty. */
static pith_status split(const pith_sort_job *whole, tables with, pith_index begin, pith_index end, bool away,
                         pith_buckets *buckets)
{
    pith_sort_job part = part_of(whole, begin, end, away);
    uint64_t *varying = (uint64_t *)pith_pointer(with.varying->address);
    PITH_TRY(PITH_FOR_KEYS(&part, pith_sort_varying_bits, )(part.queue, pith_range(0, part.count), varying,
                                                            part.order, part.keys));
    if (*varying == 0 && !away)
        return PITH_OK;
    if (*varying == 0) {
        PITH_TRY(pith_copy(part.queue, &part.keys[1], &part.keys[0]));
        return pith_copy(part.queue, &part.values[1], &part.values[0]);
    }
    const pith_sort_pass pass = plan_pass(&part, pith_highest_digit(*varying));
    *varying &= UINT64_MAX << pass.shift; /* no lower digit has had a pass */
    PITH_TRY(run_pass(&part, pass, with));
    const int64_t *places = (const int64_t *)pith_pointer(with.counts->address);
    for (pith_index digit = 0; digit <= PITH_DIGITS; ++digit)
        buckets->begin[digit] = begin + places[digit * pith_ceil_div(pass.count, pass.span)];
    return PITH_OK;
}

/* A longer bucket is split by all the threads, so that they can even out their work. */
static pith_index longest_bucket(const pith_sort_job *job)
{
    const pith_index threads = job->queue->device->info.compute_units;
    const pith_index share = threads == 1 ? job->count : job->count / (2 * threads);
    return pith_smaller(pith_larger(share, SHORTEST_SPLIT), LONGEST_SPAN);
}

/* NOLINTNEXTLINE(misc-no-recursion): one level per digit */
static pith_status sort_buckets(pith_sort_job *job, tables with, const pith_buckets *buckets, int count,
                                bool away)
{
    const pith_index longest = longest_bucket(job);
    PITH_TRY(PITH_FOR_KEYS(job, pith_sort_buckets, )(
        job->queue, pith_dynamic(pith_league(count, 1), 1), *buckets, longest, away, job->order, job->words,
        &job->keys[0], &job->keys[1], &job->values[0], &job->values[1]));
    for (int k = 0; k < count; ++k) {
        if (buckets->begin[k + 1] - buckets->begin[k] <= longest)
            continue;
        pith_buckets smaller = {{0}};
        PITH_TRY(split(job, with, buckets->begin[k], buckets->begin[k + 1], away, &smaller));
        PITH_TRY(sort_buckets(job, with, &smaller, PITH_DIGITS, !away));
    }
    return PITH_OK;
}

pith_status pith_sort_in_spans(pith_sort_job *job)
{
    PITH_SCOPED(pith_workspace) workspace;
    PITH_TRY(pith_sort_begin(job, (pith_need){PITH_U64, 1},
                             (pith_need){PITH_I64, most_teams(job) * PITH_DIGITS + 1}, &workspace));
    const tables with = {&workspace.view[2], &workspace.view[3]};
    return pith_parallelism_of(job->queue) == PITH_HOST_THREADS
               ? sort_buckets(job, with, &(pith_buckets){{0, job->count}}, 1, false)
               : sort_from_lowest_digit(job, with);
}
