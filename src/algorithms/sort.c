/* Plans and launches the radix sort that sort_kernels.h describes. */
#include "algorithms/operands.h"
#include "algorithms/sort_kernels.h"
#include "core/integers.h"
#include "core/status.h"

enum {
    TILE_MEMBERS = 8,
    TILE_SCRATCH = 45 << 10, /* five such teams share an NVIDIA multiprocessor */
    TEAMS_PER_UNIT = 20,     /* so that they run in several whole waves */
    SHORTEST_SPAN = 8192,    /* for a team of one, which pays for a table of counts */
    LONGEST_SPAN = 1 << 30,  /* a team counts in 32 bits */
};

typedef struct {
    pith_queue *queue;
    pith_sort_pass pass;
    pith_policy league;
    pith_index teams, members, tile; /* `tile` is 0 on a device without lanes */
    int words, held;
    pith_view *keys, *values, *spare_keys, *spare_values, *varying, *counts;
} sorting;

#define FOR_KEYS(job, name, suffix) \
    ((job)->keys->info.type == PITH_U32 ? name##_u32##suffix : name##_u64##suffix)

static pith_status plan_tiles(sorting *job, pith_policy league)
{
    const pith_device *device = job->queue->device;
    int members, lanes;
    const pith_status status = pith_league_shape(device, league, &members, &lanes);
    if (status)
        return status;
    const pith_index threads = (pith_index)members * lanes;
    const pith_index tables =
        PITH_DIGITS * (pith_index)(2 * sizeof(int64_t)) +
        members * (pith_index)(PITH_DIGITS * (sizeof(uint32_t) + sizeof(uint16_t)) + sizeof(uint32_t));
    const pith_index room = pith_smaller(device->info.scratch_bytes, TILE_SCRATCH) - tables;
    const pith_index pair = job->keys->element_bytes + job->words * (pith_index)sizeof(uint32_t);
    job->members = members;
    job->held = (int)pith_smaller(room / (threads * pair), PITH_LANE_KEYS);
    job->tile = threads * job->held;
    return PITH_OK;
}

static pith_status plan(sorting *job)
{
    const pith_device_info *device = &job->queue->device->info;
    const bool has_lanes = device->max_vector_length > 1;
    const pith_status status =
        has_lanes ? plan_tiles(job, pith_vectorized(pith_league(1, TILE_MEMBERS), PITH_AUTO)) : PITH_OK;
    if (status)
        return status;
    const pith_index wanted = device->compute_units * (pith_index)(device->host_memory ? 1 : TEAMS_PER_UNIT);
    const pith_index unit = has_lanes ? job->tile : SHORTEST_SPAN;
    job->pass.span =
        pith_smaller(pith_pieces(pith_pieces(job->pass.count, unit), wanted), LONGEST_SPAN / unit) * unit;
    job->teams = pith_pieces(job->pass.count, job->pass.span);
    job->league = has_lanes ? pith_vectorized(pith_league(job->teams, TILE_MEMBERS), PITH_AUTO)
                            : pith_league(job->teams, 1);
    return PITH_OK;
}

static pith_status count_digits(const sorting *job)
{
    if (!job->tile)
        return FOR_KEYS(job, pith_sort_count_alone, )(job->queue, job->league, job->pass, job->varying,
                                                      job->counts, job->keys, job->spare_keys);
    return FOR_KEYS(job, pith_sort_count_tiles, )(job->queue, job->league, job->pass, job->varying,
                                                  job->counts, job->keys, job->spare_keys,
                                                  job->members * PITH_DIGITS);
}

static pith_status place_digits(const sorting *job)
{
    const pith_index count = job->counts->info.count;
    pith_view sums = pith_view_window(job->counts, 0, PITH_I64, count + 1);
    return pith_prefix_sum_exclusive(job->queue, &sums, job->counts);
}

static pith_status move_keys(const sorting *job)
{
    if (!job->tile)
        return FOR_KEYS(job, pith_sort_move_alone, )(job->queue, job->league, job->pass, job->varying,
                                                     job->counts, job->words, job->keys, job->spare_keys,
                                                     job->values, job->spare_values);
    const pith_index rows = job->members * PITH_DIGITS;
    return FOR_KEYS(job, pith_sort_move_tiles, )(
        job->queue, job->league, job->pass, job->varying, job->counts, job->words, job->keys, job->spare_keys,
        job->values, job->spare_values, job->held, PITH_DIGITS, PITH_DIGITS, job->tile,
        job->tile * job->words, rows, job->members, rows);
}

static pith_status run_passes(sorting *job)
{
    pith_status status = FOR_KEYS(job, pith_sort_survey, _into)(job->queue, pith_range(0, job->pass.count),
                                                                job->varying, job->pass.order, job->keys);
    for (; !status && job->pass.shift < 8 * job->keys->element_bytes; job->pass.shift += PITH_DIGIT_BITS) {
        status = count_digits(job);
        if (!status)
            status = place_digits(job);
        if (!status)
            status = move_keys(job);
    }
    if (status)
        return status;
    return FOR_KEYS(job, pith_sort_return, )(job->queue, pith_league(job->teams, PITH_AUTO), job->pass,
                                             job->varying, job->words, job->keys, job->spare_keys,
                                             job->values, job->spare_values);
}

/* `values` may be NULL. */
static pith_status sort(pith_queue *queue, const pith_view *keys, const pith_view *values)
{
    const pith_index count = keys->info.count;
    if (count < 2)
        return PITH_OK;
    const int order = pith_type_in(keys->info.type, PITH_REAL_TYPES)    ? PITH_KEYS_REAL
                      : pith_type_in(keys->info.type, PITH_INDEX_TYPES) ? PITH_KEYS_SIGNED
                                                                        : PITH_KEYS_UNSIGNED;
    const int words = values ? (int)values->element_bytes / 4 : 0;
    const pith_type word = keys->element_bytes == 4 ? PITH_U32 : PITH_U64;
    pith_view key_words = pith_view_window(keys, 0, word, count);
    pith_view value_words = pith_view_window(values ? values : keys, 0, PITH_U32, count * words);
    sorting job = {.queue = queue,
                   .pass = {.count = count, .order = order},
                   .words = words,
                   .keys = &key_words,
                   .values = &value_words};
    pith_status status = plan(&job);
    if (status)
        return status;

    pith_loan loan;
    const pith_index slots = job.teams * PITH_DIGITS;
    status = pith_loan_begin(
        queue, PITH_NEEDS({word, count}, {PITH_U32, count * words}, {PITH_U64, 1}, {PITH_I64, slots + 1}),
        &loan);
    if (!status) {
        pith_view counts = pith_view_window(&loan.view[3], 0, PITH_I64, slots);
        job.spare_keys = &loan.view[0];
        job.spare_values = &loan.view[1];
        job.varying = &loan.view[2];
        job.counts = &counts;
        status = run_passes(&job);
    }
    pith_loan_end(&loan);
    return status;
}

pith_status pith_sort(pith_queue *queue, pith_view *keys)
{
    const pith_status status =
        pith_check_array(__func__, queue, "keys", keys, PITH_WORD_TYPES | PITH_REAL_TYPES);
    return status ? status : sort(queue, keys, NULL);
}

pith_status pith_sort_by_key(pith_queue *queue, pith_view *keys, pith_view *values)
{
    pith_status status = pith_check_array(__func__, queue, "keys", keys, PITH_WORD_TYPES | PITH_REAL_TYPES);
    if (!status)
        status = pith_check_array(__func__, queue, "values", values, PITH_ANY_TYPE);
    if (!status)
        status = pith_check_lengths(__func__, keys, values);
    if (status)
        return status;
    if (values->element_bytes != 4 && values->element_bytes != 8)
        return pith_refuse(
            "%s: a value must have 4 or 8 bytes, but those of view '%s' have %ld; sort their indices instead",
            __func__, values->info.label, values->element_bytes);
    if (!pith_starts_aligned(values, 4))
        return pith_refuse("%s: view '%s' does not start at a multiple of 4 bytes", __func__,
                           values->info.label);
    if (pith_views_overlap(keys, values))
        return pith_refuse("%s: views '%s' and '%s' overlap", __func__, keys->info.label, values->info.label);
    return sort(queue, keys, values);
}
