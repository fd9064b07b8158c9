/* Shares a launch's pieces among threads. Nothing here changes a result, so it may go by the clock. */
#include "runtime/backends/host/run.h"
#include "runtime/core/integers.h"
#include "runtime/core/machine.h"
#include "runtime/core/types.h"

enum {
    FIRST_FORK_TICKS = 4000,
    MOST_FORK_TICKS = 30000, /* beyond this, the team was delayed rather than slow to start */
    MOST_LOSSES = 4,         /* the first launch alone also pays for gathering the data */
    WARY_LAUNCHES = 256,
    HABITS = 64,
    SLABS = 16,     /* of a range that runs backwards; each of them runs forwards, for the prefetcher */
    PART_SLABS = 2, /* of the part that a thread takes at a time */
};

/* What a thread has learnt from launching a kernel. */
typedef struct {
    const pith_kernel_ *kernel;
    pith_index alone_up_to; /* indices for which the team seemed not worth starting */
    int64_t team_ticks;     /* what the team took over them */
    int losses;             /* launches in a row that took longer alone */
    int wary;               /* launches before it tries alone again */
} habit;

static _Thread_local struct {
    habit habits[HABITS];
    int64_t fork_ticks; /* starting and joining the team */
} learnt = {.fork_ticks = FIRST_FORK_TICKS};

/* Pieces [first, end) of a task. */
typedef struct {
    pith_run *run;
    pith_task *task;
    const void *plan;
    pith_index first, end;
    pith_index grain; /* 0 for equal shares */
    _Atomic pith_index *next;
} job;

static habit *habit_of(const pith_kernel_ *kernel)
{
    habit *known = &learnt.habits[kernel->id % HABITS];
    if (known->kernel != kernel)
        *known = (habit){.kernel = kernel};
    return known;
}

pith_index pith_scrambling_step(pith_index count)
{
    /* Near the golden section, successive visits stay far apart. */
    pith_index step = (pith_index)(0.618 * (double)count);
    while (pith_common_divisor(step, count) != 1)
        ++step;
    return step;
}

static void run_scrambled(const job *all, pith_work_ *work)
{
    const pith_index count = all->end, step = pith_scrambling_step(count);
    for (pith_index done = 0, piece = step % count; done < count; ++done, piece = (piece + step) % count)
        all->task(all->run, all->plan, work, piece, piece + 1);
}

static void run_pieces(const job *of, pith_work_ *work, pith_index first, pith_index end, int slabs)
{
    const pith_index slab = of->run->launch->backwards ? pith_ceil_div(end - first, slabs) : end - first;
    for (; first < end; end -= slab)
        of->task(of->run, of->plan, work, pith_larger(end - slab, first), end);
}

/* Runs ever larger parts until none is left, or until that has taken far too long. */
static void try_alone(job *left, pith_work_ *work, habit *known)
{
    const int64_t start = pith_ticks();
    int64_t spent = 0;
    pith_index part = pith_ceil_div(left->end, left->run->runner.threads);
    for (; left->first < left->end && spent < 4 * known->team_ticks; part *= 4) {
        part = pith_smaller(part, left->end - left->first);
        if (left->run->launch->backwards) {
            run_pieces(left, work, left->end - part, left->end, SLABS / 4);
            left->end -= part;
        } else {
            run_pieces(left, work, left->first, left->first + part, 1);
            left->first += part;
        }
        spent = pith_ticks() - start;
    }
    known->losses = spent > known->team_ticks ? known->losses + 1 : 0;
    if (known->losses == MOST_LOSSES)
        *known = (habit){.kernel = known->kernel, .wary = WARY_LAUNCHES};
}

static void run_part(void *context, int thread, pith_index first, pith_index end)
{
    const job *left = context;
    pith_work_ work = pith_begin_work(left->run, thread);
    run_pieces(left, &work, left->first + first, left->first + end, PART_SLABS);
    pith_end_work(left->run);
}

static void conclude_share(void *context, int share, pith_index first, pith_index end)
{
    const job *left = context;
    left->run->conclude(left->run, share, first, end);
}

/* With a grain, the pieces are dealt to a hand for each thread: in turn, or to whichever is free. */
static void run_hands(void *context, int thread, pith_index hand, pith_index end)
{
    const job *left = context;
    const pith_index grain = left->grain, hands = left->run->runner.threads;
    pith_work_ work = pith_begin_work(left->run, thread);
    for (; hand < end; ++hand) {
        for (pith_index turn = hand;; turn += hands) {
            const pith_index first = left->run->launch->domain.dynamic
                                         ? atomic_fetch_add_explicit(left->next, grain, memory_order_relaxed)
                                         : left->first + turn * grain;
            if (first >= left->end)
                break;
            left->task(left->run, left->plan, &work, first, pith_smaller(first + grain, left->end));
        }
    }
    pith_end_work(left->run);
}

static void run_team(job *left, pith_index indices, habit *known)
{
    const pith_launch *launch = left->run->launch;
    const int threads = left->run->runner.threads;
    const pith_index count = left->end - left->first;
    _Alignas(PITH_ALIGNMENT) _Atomic pith_index next = left->first;
    left->next = &next;
    left->grain = launch->domain.grain != PITH_AUTO
                      ? pith_smaller(pith_ceil_div(launch->domain.grain, indices), count)
                  : launch->domain.dynamic ? pith_ceil_div(count, 64 * (pith_index)threads)
                                           : 0;
    const bool concludes = left->run->conclude && left->grain == 0;
    const pith_loop loop = {.count = left->grain ? threads : count,
                            .threads = threads,
                            .backwards = launch->backwards,
                            .stack_bytes = pith_stack_for(launch->kernel),
                            .context = left,
                            .run = left->grain ? run_hands : run_part,
                            .conclude = concludes ? conclude_share : NULL};
    const int64_t start = pith_ticks();
    const pith_loop_report own = pith_run_pieces(&loop);
    if (concludes)
        left->run->shares = own.shares;

    /* The estimate follows the cheapest starts: it falls at once, and rises slowly. */
    const int64_t limit = pith_smaller(learnt.fork_ticks + learnt.fork_ticks / 8, MOST_FORK_TICKS);
    learnt.fork_ticks = pith_larger(pith_smaller(pith_ticks() - start - own.ticks, limit), 8);

    /* A share that short is mostly overhead, so one thread does better than this suggests. */
    const bool doubtful =
        (double)own.ticks * (double)loop.count < 3.0 * (double)learnt.fork_ticks * (double)own.pieces;
    if (known->wary > 0)
        known->wary -= 1;
    else if (doubtful && count * indices > known->alone_up_to)
        *known = (habit){known->kernel, count * indices, learnt.fork_ticks + own.ticks, 0, 0};
}

void pith_run_share(pith_run *run, pith_task *task, const void *plan, pith_index count, pith_index indices)
{
    if (count == 0)
        return;
    job left = {run, task, plan, .end = count};
    pith_work_ work = pith_begin_work(run, 0);
    if (run->runner.supervise) {
        run_scrambled(&left, &work);
    } else if (count == 1 || run->runner.threads == 1) {
        run_pieces(&left, &work, 0, count, SLABS);
    } else {
        habit *known = habit_of(run->launch->kernel);
        if (count * indices <= known->alone_up_to) {
            try_alone(&left, &work, known);
            run->conclude = NULL; /* a team would share only the rest */
        }
        if (left.first < left.end)
            run_team(&left, indices, known);
    }
    pith_end_work(run);
}
