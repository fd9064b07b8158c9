/* Plans and launches the radix sort that sort_kernels.h describes. */
#include "algorithms/operands.h"
#include "algorithms/sort_kernels.h"
#include "core/integers.h"
#include "core/status.h"

enum {
    TILE_MEMBERS = 8,
    LANE_PAIRS = 12,           /* more keys with values would take registers that other teams need */
    TILE_SCRATCH = 45 << 10,   /* three to five such teams share an NVIDIA multiprocessor */
    TEAMS_PER_UNIT = 12,       /* so that they run in several whole waves */
    SHORTEST_SPAN = 8192,      /* for a team of one, which pays for a table of counts */
    LONGEST_SPAN = 1 << 30,    /* a team counts in 32 bits */
    SHORTEST_BUCKET = 1 << 15, /* splitting fewer keys costs more in tables than it gains */
    LONGEST_BUCKET = 1 << 17,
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
    job->held = (int)pith_smaller(room / (threads * pair), job->words ? LANE_PAIRS : PITH_LANE_KEYS);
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

static pith_status run_pass(const sorting *job)
{
    pith_status status = count_digits(job);
    if (!status)
        status = place_digits(job);
    return status ? status : move_keys(job);
}

static pith_status sort_from_lowest_digit(sorting *job)
{
    pith_status status = FOR_KEYS(job, pith_sort_survey, _into)(job->queue, pith_range(0, job->pass.count),
                                                                job->varying, job->pass.order, job->keys);
    for (; !status && job->pass.shift < 8 * job->keys->element_bytes; job->pass.shift += PITH_DIGIT_BITS)
        status = run_pass(job);
    if (status)
        return status;
    return FOR_KEYS(job, pith_sort_return, )(job->queue, pith_league(job->teams, PITH_AUTO), job->pass,
                                             job->varying, job->words, job->keys, job->spare_keys,
                                             job->values, job->spare_values);
}

/* ---- On the host's memory ---- */

/* Moves keys [begin, end) to the other array, in the order of their highest digit that varies, and lists the
 * buckets. If all are equal, they move to the caller's array, and the buckets stay empty. */
static pith_status split(const sorting *whole, pith_index begin, pith_index end, bool away,
                         pith_buckets *buckets)
{
    const pith_index count = end - begin, words = whole->words;
    const pith_type word = whole->keys->info.type;
    pith_view keys[] = {pith_view_window(whole->keys, begin, word, count),
                        pith_view_window(whole->spare_keys, begin, word, count)};
    pith_view values[] = {pith_view_window(whole->values, begin * words, PITH_U32, count * words),
                          pith_view_window(whole->spare_values, begin * words, PITH_U32, count * words)};
    sorting job = *whole;
    job.pass.count = count;
    job.keys = &keys[away], job.spare_keys = &keys[!away];
    job.values = &values[away], job.spare_values = &values[!away];

    uint64_t *varying = (uint64_t *)pith_pointer(job.varying->address);
    pith_status status = FOR_KEYS(&job, pith_sort_survey, )(job.queue, pith_range(0, count), varying,
                                                            job.pass.order, job.keys);
    if (!status && *varying == 0) {
        status = pith_copy(job.queue, &keys[0], job.keys);
        return status ? status : pith_copy(job.queue, &values[0], job.values);
    }
    if (!status)
        status = plan(&job);
    if (status)
        return status;
    pith_view counts = pith_view_window(whole->counts, 0, PITH_I64, job.teams * PITH_DIGITS);
    job.counts = &counts;
    job.pass.shift = (int)pith_larger(64 - pith_clz64(*varying) - PITH_DIGIT_BITS, 0);
    *varying &= UINT64_MAX << job.pass.shift; /* no lower digit has had a pass */
    status = run_pass(&job);
    const int64_t *places = (const int64_t *)pith_pointer(counts.address);
    for (pith_index digit = 0; digit <= PITH_DIGITS && !status; ++digit)
        buckets->begin[digit] = begin + places[digit * job.teams];
    return status;
}

/* Each thread should get several buckets, so that they can even out their work. */
static pith_index longest_bucket(const sorting *job)
{
    const pith_index share = job->pass.count / (4 * (pith_index)job->queue->device->info.compute_units);
    return pith_smaller(pith_larger(share, SHORTEST_BUCKET), LONGEST_BUCKET);
}

/* NOLINTNEXTLINE(misc-no-recursion): one level per digit */
static pith_status sort_buckets(const sorting *job, const pith_buckets *buckets, int count, bool away)
{
    const pith_sort_pass limits = {.span = longest_bucket(job), .order = job->pass.order};
    pith_status status = FOR_KEYS(job, pith_sort_buckets, )(
        job->queue, pith_dynamic(pith_league(count, 1), 1), limits, *buckets, away, job->words, job->keys,
        job->spare_keys, job->values, job->spare_values);
    for (int k = 0; k < count && !status; ++k) {
        if (buckets->begin[k + 1] - buckets->begin[k] <= limits.span)
            continue;
        pith_buckets smaller = {{0}};
        status = split(job, buckets->begin[k], buckets->begin[k + 1], away, &smaller);
        if (!status)
            status = sort_buckets(job, &smaller, PITH_DIGITS, !away);
    }
    return status;
}

/* ---- The whole sort ---- */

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
    const pith_index most_slots =
        slots + queue->device->info.compute_units * (pith_index)PITH_DIGITS; /* a part may get more teams */
    status = pith_loan_begin(
        queue, PITH_NEEDS({word, count}, {PITH_U32, count * words}, {PITH_U64, 1}, {PITH_I64, most_slots}),
        &loan);
    if (!status) {
        pith_view counts = pith_view_window(&loan.view[3], 0, PITH_I64, slots);
        job.spare_keys = &loan.view[0];
        job.spare_values = &loan.view[1];
        job.varying = &loan.view[2];
        job.counts = &counts;
        status = queue->device->info.host_memory ? sort_buckets(&job, &(pith_buckets){{0, count}}, 1, false)
                                                 : sort_from_lowest_digit(&job);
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
