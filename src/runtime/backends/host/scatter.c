#include "runtime/backends/host/scatter.h"

#include "runtime/backends/host/work_space.h"
#include "runtime/core/integers.h"
#include "runtime/core/tasks.h"
#include "runtime/core/types.h"

#include <pith/detail/bins.h>
#include <pith/detail/host.h>
#include <sched.h>
#include <stdlib.h>

enum {
    INBOX = 256,             /* terms that are sorted at a time */
    BATCH = 127,             /* terms for one stripe; an odd number spreads the batches over the cache */
    MOST_OWN_SUMS = 1 << 17, /* in a thread's own bins */
    PARALLEL_SUMS = 1 << 13,
    NEAR_SUMS = 1 << 12,
};

typedef struct {
    pith_index sum;
    double value;
} term;

/* It is followed by the thread's own bins, or by its batches. */
typedef struct {
    _Alignas(PITH_ALIGNMENT) pith_scatter *plan;
    bool has_begun;
    int waiting;
    term inbox[INBOX]; /* each with its address in place of its sum */
    uint64_t *bins;    /* where terms go at once, or NULL */
    int16_t filled[PITH_STRIPES];
} collector;

static _Thread_local collector *collecting;

static collector *collector_of(const pith_scatter *plan, int thread)
{
    return (collector *)(plan->memory + thread * plan->bytes);
}

static term *batch_of(collector *own, pith_index stripe)
{
    return (term *)(own + 1) + stripe * BATCH;
}

/* ---- Adding ---- */

static void join_slot(uint64_t *at, pith_slot_ added)
{
    const pith_slot_ joined =
        pith_joined_slots_((pith_slot_){*at, *at & PITH_CARRIED_ ? at[PITH_TO_CARRY_] : 0}, added);
    *at = joined.word_;
    if (joined.carry_)
        at[PITH_TO_CARRY_] = joined.carry_;
}

static __attribute__((noinline)) void join_word(uint64_t *at, uint64_t word)
{
    join_slot(at, (pith_slot_){word, 0});
}

/* A slice of zero has no tag, so that it leaves an empty slot so. */
static inline void add_word(uint64_t *at, uint64_t word)
{
    int64_t total;
    const uint64_t held = *at ? *at : word & PITH_TAG_MASK_;
    if (__builtin_add_overflow((int64_t)held, (int64_t)(word & ~PITH_TAG_MASK_), &total) ||
        ((held ^ word) & PITH_TAG_MASK_ && word))
        join_word(at, word);
    else
        *at = (uint64_t)total;
}

/* The two slices of each term, and the slots that they go to. */
typedef struct {
    pith_index place[2][INBOX];
    uint64_t word[2][INBOX];
} sliced_terms;

/* The slices are those of pith_slices_of_, in 64 bits throughout, which vectorises well. The products divide
 * by 52 and by 3. */
static inline __attribute__((always_inline)) void slice_terms(const term *restrict terms, int count,
                                                              sliced_terms *restrict sliced)
{
    uint64_t specials = 0;
    for (int k = 0; k < count; ++k) {
        const uint64_t bits = pith_f64_bits(terms[k].value), exponent = bits << 1 >> 53, sign = -(bits >> 63);
        const uint64_t place = exponent - (exponent > 0), bin = place * 5042 >> 18, third = bin * 43 >> 7;
        const uint64_t shift = place - bin * PITH_BIN_BITS_, slot = bin - 3 * third;
        const uint64_t significand = (bits & PITH_BIN_MASK_) | (exponent > 0 ? PITH_BIN_MASK_ + 1 : 0);
        const uint64_t low = significand << shift & PITH_BIN_MASK_,
                       high = significand >> (PITH_BIN_BITS_ - shift);
        const pith_index first = pith_slot_place_(terms[k].sum, 0) + (pith_index)slot * PITH_BIN_ROW_;
        sliced->place[0][k] = first;
        sliced->place[1][k] = first + (slot == 2 ? -2 * PITH_BIN_ROW_ : PITH_BIN_ROW_);
        sliced->word[0][k] = low ? pith_bin_word_((int64_t)((low ^ sign) - sign), third + 1) : 0;
        sliced->word[1][k] =
            high ? pith_bin_word_((int64_t)((high ^ sign) - sign), third + 1 + (slot >> 1)) : 0;
        specials |= exponent + 1;
    }
    for (int k = 0; specials >> 11 && k < count; ++k)
        if (!isfinite(terms[k].value)) {
            const uint32_t bin = pith_slices_of_(pith_f64_bits(terms[k].value), sizeof(double)).bin_;
            sliced->place[0][k] = pith_slot_place_(terms[k].sum, bin % 3);
            sliced->word[0][k] = pith_bin_word_(1, bin / 3 + 1);
            sliced->word[1][k] = 0;
        }
}

#ifdef PITH_AVX2_FEATURES_
__attribute__((target(PITH_AVX2_FEATURES_))) static void
slice_with_avx2(const term *restrict terms, int count, sliced_terms *restrict sliced)
{
    slice_terms(terms, count, sliced);
}

__attribute__((target(PITH_AVX512_FEATURES_))) static void
slice_with_avx512(const term *restrict terms, int count, sliced_terms *restrict sliced)
{
    slice_terms(terms, count, sliced);
}
#endif

static void add_terms(const pith_scatter *plan, uint64_t *bins, const term *terms, int count)
{
    sliced_terms sliced;
    switch (plan->loop) {
#ifdef PITH_AVX2_FEATURES_
    case PITH_LOOP_AVX512_:
        slice_with_avx512(terms, count, &sliced);
        break;
    case PITH_LOOP_AVX2_:
        slice_with_avx2(terms, count, &sliced);
        break;
#endif
    default:
        slice_terms(terms, count, &sliced);
    }
    /* Terms that lie close together have their bins in the cache, or will have after the first. */
    const bool is_spread = labs(terms[0].sum - terms[(ptrdiff_t)(count / 24) * 12].sum) > NEAR_SUMS;
    for (int k = 0; is_spread && k < count; ++k)
        for (int slice = 0; slice < 2; ++slice)
            __builtin_prefetch(bins + sliced.place[slice][k], 1);
    for (int k = 0; k < count; ++k) {
        add_word(bins + sliced.place[0][k], sliced.word[0][k]);
        add_word(bins + sliced.place[1][k], sliced.word[1][k]);
    }
}

static void add_to_stripe(pith_scatter *plan, pith_index stripe, const term *terms, int count)
{
    enum { SPINS = 4096 };
    atomic_bool *lock = &plan->locks[stripe].is_held;
    while (atomic_exchange_explicit(lock, true, memory_order_acquire))
        for (int spins = 0; atomic_load_explicit(lock, memory_order_relaxed); ++spins)
            if (spins >= SPINS)
                sched_yield();
    add_terms(plan, plan->bins, terms, count);
    atomic_store_explicit(lock, false, memory_order_release);
}

/* ---- Collecting ---- */

/* Turns the addresses into sums, and returns the bits in which those differ. A term outside the views is
 * reported, and becomes a zero. */
static pith_index number_terms(const pith_scatter *plan, term *terms, int count)
{
    const struct pith_scatter_target *end = plan->views + plan->view_count;
    struct pith_scatter_target view = plan->views[0];
    pith_index any = 0, all = -1;
    for (term *each = terms; each < terms + count; ++each) {
        for (const struct pith_scatter_target *next = plan->views;
             (uintptr_t)each->sum - view.begin >= view.bytes;) {
            if (next == end) {
                pith_assertion_failed_("a term was scattered outside its view; the check device says where");
                *each = (term){(pith_index)view.begin, 0};
                break;
            }
            view = *next++;
        }
        each->sum = view.first_sum + (pith_index)(((uintptr_t)each->sum - view.begin) >> view.real_shift);
        any |= each->sum;
        all &= each->sum;
    }
    return any ^ all;
}

static __attribute__((noinline)) void empty_inbox(collector *own)
{
    pith_scatter *plan = own->plan;
    const int count = own->waiting, shift = plan->stripe_shift;
    const pith_index differing = number_terms(plan, own->inbox, count);
    own->waiting = 0;
    if (own->bins) {
        add_terms(plan, own->bins, own->inbox, count);
    } else if (differing >> shift == 0) {
        add_to_stripe(plan, own->inbox[0].sum >> shift, own->inbox, count);
    } else {
        for (const term *each = own->inbox; each < own->inbox + count; ++each) {
            const pith_index stripe = each->sum >> shift;
            term *next = batch_of(own, stripe) + own->filled[stripe];
            __builtin_prefetch(next + 4, 1);
            *next = *each;
            if (++own->filled[stripe] == BATCH) {
                add_to_stripe(plan, stripe, batch_of(own, stripe), BATCH);
                own->filled[stripe] = 0;
            }
        }
    }
}

void pith_scatter_(const void *at, double value)
{
    collector *own = collecting;
    own->inbox[own->waiting] = (term){(pith_index)(uintptr_t)at, value};
    if (++own->waiting == INBOX)
        empty_inbox(own);
}

/* ---- A launch ---- */

pith_status pith_plan_scatter(pith_device *device, const pith_launch *launch, int threads, int loop,
                              pith_scatter *plan)
{
    *plan = (pith_scatter){.bins = (uint64_t *)pith_pointer(launch->bins->address),
                           .sums = launch->bins->info.count / PITH_SUM_WORDS_,
                           .threads = threads,
                           .loop = loop,
                           .stripe_shift = __builtin_ctz(PITH_BIN_ROW_)};
    for (int k = 0; k < launch->kernel->parameter_count; ++k)
        if (pith_sums_of(launch, k) > 0)
            plan->views[plan->view_count++] = (struct pith_scatter_target){
                (uintptr_t)pith_pointer(pith_view_argument(launch, k)->address),
                (uintptr_t)pith_view_argument(launch, k)->bytes, launch->first_sum[k],
                __builtin_ctz((unsigned)launch->kernel->parameters[k].scattered_bytes)};
    while (plan->sums > (pith_index)PITH_STRIPES << plan->stripe_shift)
        plan->stripe_shift += 1;
    plan->has_own_bins =
        threads > 1 && plan->sums <= MOST_OWN_SUMS && plan->sums * threads <= launch->domain.count;
    const pith_index held = plan->has_own_bins ? launch->bins->bytes
                            : threads > 1      ? (pith_index)sizeof(term) * PITH_STRIPES * BATCH
                                               : 0;
    plan->bytes = (pith_index)sizeof(collector) + pith_align(held, PITH_ALIGNMENT);
    plan->memory = pith_work_space(device, PITH_SLOT_SCATTER, threads * plan->bytes);
    for (int thread = 0; plan->memory && thread < threads; ++thread)
        collector_of(plan, thread)->has_begun = false;
    return plan->memory ? PITH_OK : pith_out_of_memory();
}

void pith_begin_scattering(pith_scatter *plan, int thread)
{
    collector *own = collecting = collector_of(plan, thread);
    if (own->has_begun)
        return;
    own->plan = plan;
    own->has_begun = true;
    own->waiting = 0;
    own->bins = plan->threads == 1 ? plan->bins : NULL;
    memset(own->filled, 0, sizeof own->filled);
    if (plan->has_own_bins)
        own->bins = memset(own + 1, 0, (size_t)plan->sums * PITH_SUM_WORDS_ * sizeof *own->bins);
}

void pith_end_scattering(void)
{
    if (collecting->waiting > 0)
        empty_inbox(collecting);
}

static void join_own_bins(const collector *own, pith_index stripe)
{
    const pith_scatter *plan = own->plan;
    const pith_index end = pith_smaller((stripe + 1) << plan->stripe_shift, plan->sums);
    for (pith_index sum = stripe << plan->stripe_shift; sum < end; ++sum)
        for (uint32_t slot = 0; slot < 3; ++slot) {
            const pith_index place = pith_slot_place_(sum, slot);
            if (own->bins[place])
                join_slot(plan->bins + place, pith_take_slot_(own->bins + place));
        }
}

static void finish_stripes(void *context, int thread, pith_index stripe, pith_index end)
{
    (void)thread;
    const pith_scatter *plan = context;
    for (; stripe < end; ++stripe)
        for (int from = 0; from < plan->threads; ++from) {
            collector *theirs = collector_of(plan, from);
            if (theirs->has_begun && plan->has_own_bins)
                join_own_bins(theirs, stripe);
            else if (theirs->has_begun && theirs->filled[stripe])
                add_terms(plan, plan->bins, batch_of(theirs, stripe), theirs->filled[stripe]);
        }
}

void pith_finish_scatter(pith_scatter *plan)
{
    if (plan->threads > 1)
        pith_run_pieces(&(pith_loop){PITH_STRIPES,
                                     plan->sums * plan->threads < PARALLEL_SUMS ? 1 : plan->threads,
                                     .context = plan, .run = finish_stripes});
}
