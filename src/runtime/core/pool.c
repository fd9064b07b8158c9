#include "runtime/core/pool.h"

#include "runtime/core/lock.h"
#include "runtime/core/machine.h"
#include "runtime/core/stack.h"
#include "runtime/core/types.h"

#include <limits.h>
#include <linux/futex.h>
#include <omp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* A waiting thread spins, then offers its core at every turn, and at last sleeps. */
enum {
    SPIN_TICKS = 10000,
    AWAKE_TICKS = 5000000,
    TURN_TICKS =
        250000, /* a worker offers its core this often anyway, lest it be stopped with work in hand */
    NAP_NANOSECONDS = 50000,
    WORKER_STACK = 8 << 20,
};

/* A notice is a job's number above its count of members. None at all tells the workers to end. */
enum { MEMBER_BITS = 16, MEMBER_MASK = (1 << MEMBER_BITS) - 1 };

/* A seat holds a job's number above one of these. */
enum { JOINED, LEFT, SHUT_OUT, STATES = 4 };

typedef struct {
    _Alignas(PITH_ALIGNMENT) _Atomic uint64_t seat;
    _Alignas(PITH_ALIGNMENT) atomic_bool asleep;
    bool started;
    pthread_t thread;
    pith_pool *pool;
} worker;

struct pith_pool {
    _Alignas(PITH_ALIGNMENT) _Atomic uint64_t notice;
    pith_member_function *function;
    void *context;

    _Alignas(PITH_ALIGNMENT) atomic_uint alarm; /* a futex */
    int size;
    unsigned forks;
    bool passive; /* OMP_WAIT_POLICY says not to spin */
    worker members[];
};

static uint64_t job_of(uint64_t notice)
{
    return notice >> MEMBER_BITS;
}

static int members_of(uint64_t notice)
{
    return (int)(notice & MEMBER_MASK);
}

/* One turn of a wait that began at `start`. False once it is time to sleep. */
static bool stay_awake(const pith_pool *pool, int64_t start)
{
    const int64_t waited = pith_ticks() - start;
    if (waited > (pool->passive ? SPIN_TICKS : AWAKE_TICKS))
        return false;
    if (waited > SPIN_TICKS)
        sched_yield();
    pith_pause();
    return true;
}

/* ---- A worker ---- */

static bool invites(uint64_t notice, uint64_t seen, int member)
{
    return job_of(notice) > seen && (member < members_of(notice) || members_of(notice) == 0);
}

/* Waits for a notice after job `seen` that concerns this member. */
static uint64_t await_notice(pith_pool *pool, int member, uint64_t seen)
{
    worker *self = &pool->members[member];
    for (const int64_t start = pith_ticks();;) {
        const uint64_t notice = pool->notice;
        if (invites(notice, seen, member))
            return notice;
        if (stay_awake(pool, start))
            continue;
        const unsigned alarm = pool->alarm;
        self->asleep = true;
        if (!invites(pool->notice, seen, member))
            syscall(SYS_futex, &pool->alarm, FUTEX_WAIT_PRIVATE, alarm, NULL);
        self->asleep = false;
    }
}

static void *work(void *argument)
{
    worker *self = argument;
    pith_pool *pool = self->pool;
    const int member = (int)(self - pool->members);
    pith_set_stack_left(WORKER_STACK / 2); /* thread-local variables take some of it */
    int64_t offered = pith_ticks();
    for (uint64_t job = 0;;) {
        const uint64_t notice = await_notice(pool, member, job);
        if (members_of(notice) == 0)
            return NULL;
        job = job_of(notice);
        __builtin_prefetch(&self->seat, 1);
        uint64_t seat = atomic_load_explicit(&self->seat, memory_order_relaxed);
        if (seat / STATES < job &&
            atomic_compare_exchange_strong(&self->seat, &seat, job * STATES + JOINED)) {
            pool->function(pool->context, member);
            atomic_store_explicit(&self->seat, job * STATES + LEFT, memory_order_release);
        }
        if (pith_ticks() - offered > TURN_TICKS) {
            sched_yield();
            offered = pith_ticks();
        }
    }
}

/* ---- Starting and ending ---- */

/* The place that OpenMP would give this member of a team. */
static void bind(pthread_attr_t *attributes, int member, int members)
{
    const omp_proc_bind_t policy = omp_get_proc_bind();
    const int places = omp_get_num_places(), first = omp_get_place_num();
    if (policy == omp_proc_bind_false || places == 0)
        return;
    const int step = policy == omp_proc_bind_master                       ? 0
                     : policy == omp_proc_bind_spread || members > places ? member * places / members
                                                                          : member;
    cpu_set_t cpus;
    CPU_ZERO(&cpus);
    pith_add_place(((first > 0 ? first : 0) + step) % places, &cpus);
    pthread_attr_setaffinity_np(attributes, sizeof cpus, &cpus);
}

/* The program's signals are for its own threads. Faults and a profiler's ticks belong to whoever runs. */
static void start_workers(pith_pool *pool)
{
    static const int own[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGPROF};
    sigset_t blocked, before;
    sigfillset(&blocked);
    for (size_t k = 0; k < sizeof own / sizeof *own; ++k)
        sigdelset(&blocked, own[k]);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    for (int member = 1; member < pool->size; ++member) {
        worker *each = &pool->members[member];
        pthread_attr_t attributes;
        pthread_attr_init(&attributes);
        pthread_attr_setstacksize(&attributes, WORKER_STACK);
        bind(&attributes, member, pool->size);
        each->pool = pool;
        each->started = pthread_create(&each->thread, &attributes, work, each) == 0;
        pthread_attr_destroy(&attributes);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

pith_pool *pith_pool_create(int members)
{
    const size_t bytes = sizeof(pith_pool) + (size_t)members * sizeof(worker);
    pith_pool *pool = aligned_alloc(PITH_ALIGNMENT, bytes);
    if (!pool)
        return NULL;
    const char *policy = getenv("OMP_WAIT_POLICY");
    memset(pool, 0, bytes);
    pool->size = members;
    pool->forks = pith_forks();
    pool->passive = policy && strcasecmp(policy, "passive") == 0;
    return pool;
}

static void post(pith_pool *pool, int members, int concerned)
{
    pool->notice = (job_of(pool->notice) + 1) << MEMBER_BITS | (uint64_t)members;
    bool sleeping = false;
    for (worker *each = pool->members + 1; each < pool->members + concerned; ++each)
        sleeping |= each->asleep && atomic_exchange(&each->asleep, false);
    if (sleeping) {
        pool->alarm += 1;
        syscall(SYS_futex, &pool->alarm, FUTEX_WAKE_PRIVATE, INT_MAX);
    }
}

void pith_pool_destroy(pith_pool *pool)
{
    if (pool && pool->forks == pith_forks()) {
        post(pool, 0, pool->size);
        for (worker *each = pool->members; each < pool->members + pool->size; ++each)
            if (each->started)
                pthread_join(each->thread, NULL);
    }
    free(pool);
}

int64_t pith_pool_cpu_time(const pith_pool *pool)
{
    int64_t total = 0;
    clockid_t clock;
    for (const worker *each = pool->members; each < pool->members + pool->size; ++each)
        if (each->started && pthread_getcpuclockid(each->thread, &clock) == 0)
            total += pith_read_clock(clock);
    return total;
}

/* ---- A job ---- */

void pith_pool_open(pith_pool *pool, int members, pith_member_function *function, void *context)
{
    if (atomic_load_explicit(&pool->notice, memory_order_relaxed) == 0)
        start_workers(pool);
    pool->function = function;
    pool->context = context;
    post(pool, members, members);
}

bool pith_pool_has_joined(pith_pool *pool, int member, int64_t deadline)
{
    const uint64_t job = job_of(pool->notice);
    uint64_t seat;
    do
        seat = atomic_load_explicit(&pool->members[member].seat, memory_order_relaxed);
    while (seat == (job - 1) * STATES + LEFT && pith_ticks() < deadline);
    return seat / STATES == job;
}

void pith_pool_close(pith_pool *pool)
{
    const uint64_t notice = pool->notice, job = job_of(notice);
    worker *const end = pool->members + members_of(notice);
    for (worker *each = pool->members + 1; each < end; ++each) {
        uint64_t seat = each->seat;
        while (seat / STATES < job &&
               !atomic_compare_exchange_weak(&each->seat, &seat, job * STATES + SHUT_OUT))
            continue;
    }
    const int64_t start = pith_ticks();
    for (worker *each = pool->members + 1; each < end; ++each)
        while (each->seat == job * STATES + JOINED)
            if (!stay_awake(pool, start))
                nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
}
