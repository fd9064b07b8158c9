#include "runtime/core/tasks.h"

#include "runtime/core/fenv.h"
#include "runtime/core/integers.h"
#include "runtime/core/machine.h"
#include "runtime/core/stack.h"
#include "runtime/core/threads.h"

enum {
    PARTS = 8,          /* of a share, which are taken one at a time */
    PART_BITS = 8,      /* `taken` holds the job's number above a count of parts, so nothing resets it */
    LONG_TICKS = 50000, /* after a share that took this long, looking at the others costs next to nothing */
    GRACE_TICKS = 6000, /* for a member that is on its way */
};

typedef struct {
    pith_loop loop;
    pith_progress *progress;
    uint64_t number;
    int shares;
    bool all_help;         /* so every member looks at every share */
    atomic_bool abstained; /* some member had no stack for it, or never came */
    pith_loop_report report;
} job;

typedef struct {
    job *of;
    int number;
} member;

/* -1 if none is left. */
static int take_part(const job *of, pith_progress *progress, int parts)
{
    uint64_t seen = atomic_load_explicit(&progress->taken, memory_order_relaxed);
    for (;;) {
        const uint64_t taken = seen >> PART_BITS == of->number ? seen % (1 << PART_BITS) : 0;
        if (taken == (uint64_t)parts)
            return -1;
        if (atomic_compare_exchange_weak_explicit(&progress->taken, &seen,
                                                  of->number << PART_BITS | (taken + 1), memory_order_relaxed,
                                                  memory_order_relaxed))
            return (int)taken;
    }
}

/* Runs whatever is left of a share, and returns how many pieces that was. */
static pith_index work_on(const job *of, int share, int thread)
{
    const pith_loop *loop = &of->loop;
    pith_progress *progress = &of->progress[share];
    const pith_index first = pith_share_start(loop->count, of->shares, share);
    const pith_index length = pith_share_start(loop->count, of->shares, share + 1) - first;
    const pith_index part_length = pith_larger(pith_ceil_div(length, loop->whole_shares ? 1 : PARTS), 1);
    const int parts = (int)pith_ceil_div(length, part_length);
    pith_index pieces = 0;
    int done = 0;
    for (int part; (part = take_part(of, progress, parts)) >= 0; ++done) {
        const pith_index from = (loop->backwards ? parts - 1 - part : part) * part_length;
        const pith_index to = pith_smaller(from + part_length, length);
        loop->run(loop->context, thread, first + from, first + to);
        pieces += to - from;
    }
    if (done == 0 || !loop->conclude)
        return pieces;
    if (done < parts) {
        if (atomic_fetch_add(&progress->done, done) + done < parts)
            return pieces;
        progress->done = 0;
    }
    loop->conclude(loop->context, share, first, first + length);
    return pieces;
}

static void help_others(const job *of, int thread)
{
    for (int k = 1; k < of->shares; ++k)
        work_on(of, (thread + k) % of->shares, thread);
}

static pith_status take_turn(void *context)
{
    const member *self = context;
    job *of = self->of;
    const int64_t start = pith_ticks();
    const pith_index pieces = work_on(of, self->number, self->number);
    const int64_t ticks = pith_ticks() - start;
    if (of->all_help || ticks > LONG_TICKS)
        help_others(of, self->number);
    if (self->number == 0)
        of->report = (pith_loop_report){of->shares, pieces, ticks};
    return PITH_OK;
}

static void join_job(void *context, int number)
{
    PITH_DEFAULT_FENV;
    member self = {context, number};
    if (number == 0)
        take_turn(&self);
    else if (pith_with_stack(self.of->loop.stack_bytes, take_turn, &self))
        self.of->abstained = true;
}

static void run_on_pool(pith_threads *threads, job *of)
{
    pith_pool_open(threads->pool, of->shares, join_job, of);
    const int64_t deadline = pith_ticks() + GRACE_TICKS;
    take_turn(&(member){of, 0});
    threads->short_handed = false;
    for (int share = 1; share < of->shares; ++share) {
        if (!pith_pool_has_joined(threads->pool, share, deadline)) {
            threads->short_handed = true;
            work_on(of, share, 0);
        }
    }
    pith_pool_close(threads->pool);
}

pith_loop_report pith_run_pieces(const pith_loop *loop)
{
    PITH_DEFAULT_FENV;
    pith_threads *threads = pith_threads_for_job(loop->threads);
    pith_progress alone = {0};
    job all = {*loop, &alone, .number = 1, .shares = 1};
    if (!threads) {
        take_turn(&(member){&all, 0});
        return all.report;
    }
    all.progress = threads->shares;
    all.number = threads->job;
    all.shares = threads->count;
    all.all_help = threads->pool && threads->short_handed;
    if (threads->pool)
        run_on_pool(threads, &all);
    else if (pith_run_on_openmp(threads, join_job, &all) < all.shares)
        all.abstained = true;
    if (all.abstained)
        help_others(&all, 0);
    return all.report;
}

typedef struct {
    void (*task)(void *context, pith_index k);
    void *context;
    pith_index count;
    _Atomic pith_index next;
} task_list;

static void take_tasks(void *context, int thread, pith_index first, pith_index end)
{
    (void)thread, (void)first, (void)end;
    task_list *list = context;
    for (pith_index k; (k = list->next++) < list->count;)
        list->task(list->context, k);
}

void pith_run_tasks(int threads, pith_index count, void (*task)(void *context, pith_index k), void *context)
{
    task_list list = {task, context, count, 0};
    pith_run_pieces(&(pith_loop){threads, count > 1 ? threads : 1, .stack_bytes = PITH_LAUNCH_STACK,
                                 .context = &list, .run = take_tasks});
}

int pith_task_threads(const pith_device *device)
{
    const pith_device_info *info = pith_device_describe(device);
    return (info->host_memory ? info : pith_device_describe(pith_host()))->compute_units;
}
