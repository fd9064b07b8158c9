#include "runtime/core/threads.h"

#include "runtime/core/cgroup.h"
#include "runtime/core/integers.h"
#include "runtime/core/lock.h"
#include "runtime/core/machine.h"
#include "runtime/core/per_thread.h"

#include <dlfcn.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    FIRST_REVIEW_TICKS = 8000000, /* the time between reviews doubles from here, to about a quota's period */
    LAST_REVIEW_TICKS = 256000000,
    STALL_TICKS = 1000000,     /* waiting so long for a thread means that it had no core */
    PATIENCE_TICKS = 20000000, /* of stalls between reviews, before OpenMP's team is given up */
    SHUNNED_FOR_EACH_STALL = 64,
};

typedef struct {
    pith_threads threads;
    pith_pool *pool;
    unsigned forks;
    int size;    /* of the pool and the shares */
    int cores;   /* that the affinity and the quota allow */
    int allowed; /* fewer while other processes use the quota up */
    bool has_quota, on_openmp;

    int64_t next_review, interval, shunned_until, stalled; /* in ticks */
    struct {
        int64_t time, own, others, throttled; /* in nanoseconds */
    } reviewed;
} state;

static void release_state(void *object)
{
    state *own = object;
    if (!own)
        return;
    pith_pool_destroy(own->pool);
    free(own->threads.shares);
    free(own);
}

static state *make_state(int wanted)
{
    cpu_set_t cpus;
    pith_host_cpus(&cpus);
    const pith_cpu_quota quota = pith_cgroup_cpu("");
    const int cores = (int)pith_smaller(CPU_COUNT(&cpus), quota.cores),
              size = (int)pith_smaller(wanted, cores);
    state *own = malloc(sizeof *own);
    if (!own)
        return NULL;
    *own =
        (state){.threads.shares = aligned_alloc(alignof(pith_progress), (size_t)size * sizeof(pith_progress)),
                .pool = pith_pool_create(size),
                .forks = pith_forks(),
                .size = size,
                .cores = cores,
                .allowed = size,
                .has_quota = quota.cores < CPU_COUNT(&cpus),
                .interval = FIRST_REVIEW_TICKS,
                .reviewed = {.time = pith_nanoseconds(), .throttled = quota.throttled}};
    if (!own->pool || !own->threads.shares) {
        release_state(own);
        return NULL;
    }
    if (gettid() != getpid()) /* the others' time so far was spent before this thread's */
        own->reviewed.others = pith_read_clock(CLOCK_PROCESS_CPUTIME_ID);
    memset(own->threads.shares, 0, (size_t)size * sizeof(pith_progress));
    return own;
}

/* Its threads cannot be ended, so it must outlive a plug-in that is unloaded. */
static void keep_openmp_loaded(void)
{
    Dl_info library;
    if (dladdr(__extension__(void *) omp_get_thread_num, &library))
        dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

/* After a fork, gcc's OpenMP would wait for threads that are gone. */
static void review_other_threads(state *own, int64_t now)
{
    const int64_t mine = pith_read_clock(CLOCK_THREAD_CPUTIME_ID), pool = pith_pool_cpu_time(own->pool);
    const int64_t others = pith_read_clock(CLOCK_PROCESS_CPUTIME_ID) - mine - pool;
    const bool busy = others - own->reviewed.others > pith_larger(mine - own->reviewed.own, 4000000) / 4;
    if (busy && !own->on_openmp && own->forks == 0 && now >= own->shunned_until) {
        keep_openmp_loaded();
        own->on_openmp = true;
    }
    own->reviewed.own = mine;
    own->reviewed.others = others;
}

/* Under a quota that others share, waiting threads spend what working ones need. */
static void review_quota(state *own)
{
    const int64_t time = pith_nanoseconds(), throttled = pith_cgroup_cpu("").throttled;
    if (throttled - own->reviewed.throttled > (time - own->reviewed.time) * own->allowed / 4)
        own->allowed = (own->allowed + 1) / 2;
    else if (own->interval == LAST_REVIEW_TICKS && own->allowed < own->size)
        own->allowed += (int)pith_ceil_div(own->size - own->allowed, 8);
    own->reviewed.time = time;
    own->reviewed.throttled = throttled;
}

static state *own_state(int wanted)
{
    void **slot = pith_per_thread(PITH_SLOT_POOL, release_state);
    if (!slot)
        return NULL;
    state *own = *slot;
    if (!own || own->forks != pith_forks() || own->size < pith_smaller(wanted, own->cores)) {
        release_state(own);
        *slot = own = make_state(wanted);
    }
    return own;
}

pith_threads *pith_threads_for_job(int wanted)
{
    const bool nested = omp_in_parallel() && omp_get_active_level() >= omp_get_max_active_levels();
    state *own = wanted < 2 || nested ? NULL : own_state(wanted);
    if (!own || own->size < 2)
        return NULL;
    const int64_t now = pith_ticks();
    if (now >= own->next_review) {
        review_other_threads(own, now);
        if (own->has_quota)
            review_quota(own);
        own->stalled /= 4;
        own->next_review = now + own->interval;
        own->interval = pith_smaller(2 * own->interval, LAST_REVIEW_TICKS);
    }
    own->threads.count = (int)pith_smaller(wanted, own->allowed);
    own->threads.pool = own->on_openmp ? NULL : own->pool;
    own->threads.job += 1;
    return own->threads.count > 1 ? &own->threads : NULL;
}

int pith_run_on_openmp(pith_threads *threads, pith_member_function *function, void *context)
{
    state *own = (state *)threads;
    int64_t worked = 0;
    int members = 1;
    const int64_t start = pith_ticks();
#pragma omp parallel num_threads(threads->count)
    {
        const int64_t begun = pith_ticks();
        function(context, omp_get_thread_num());
        if (omp_get_thread_num() == 0) {
            worked = pith_ticks() - begun;
            members = omp_get_num_threads();
        }
    }
    const int64_t end = pith_ticks(), waited = end - start - worked;
    own->stalled += waited > pith_larger(STALL_TICKS, worked / 4) ? waited : 0;
    if (own->stalled > PATIENCE_TICKS) {
        own->on_openmp = false;
        own->shunned_until = end + SHUNNED_FOR_EACH_STALL * pith_smaller(own->stalled, 8L * PATIENCE_TICKS);
        own->stalled = 0;
    }
    return members;
}
