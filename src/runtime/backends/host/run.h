/* Runs a launch on CPU threads. How the work is cut depends on the launch alone, and the threads only share
 * the pieces out; that is why no result depends on their number. */
#ifndef PITH_BACKENDS_HOST_RUN_H
#define PITH_BACKENDS_HOST_RUN_H

#include "runtime/backends/host/copies.h"
#include "runtime/backends/host/scatter.h"
#include "runtime/backends/host/stream.h"
#include "runtime/core/integers.h"
#include "runtime/core/order.h"
#include "runtime/core/stack.h"
#include "runtime/core/tasks.h"

typedef struct pith_run pith_run;
typedef void pith_task(pith_run *run, const void *plan, pith_work_ *work, pith_index first, pith_index end);

/* What differs between the CPU back ends. */
typedef struct pith_runner {
    int threads, loop; /* `loop` is one of PITH_LOOP_... */
    /* Optional: called in place of the loop. Setting it also scrambles the order of the pieces. */
    void (*supervise)(pith_run *run, pith_work_ *work);
    void *supervisor;
} pith_runner;

struct pith_run {
    const pith_launch *launch;
    pith_device *device;
    pith_runner runner;
    pith_loop_function_ *loop;
    pith_streams streams;
    pith_copies copies;
    pith_scatter scatter;
    pith_argument_ arguments[PITH_MAX_PARAMETERS_];

    pith_index value_bytes;  /* of the reducers' struct */
    char *shared, *personal; /* work space: for all threads, and `personal_bytes` for each */
    pith_index personal_bytes;

    /* Optional: when the pieces are cut into equal shares, this is called on each once it has run, and
     * `shares` becomes their number. Otherwise it is 0. */
    void (*conclude)(const pith_run *run, int share, pith_index first, pith_index end);
    int shares;

    atomic_bool failed;
    char failure[1024];
};

pith_status pith_run_launch(pith_device *device, const pith_runner *runner, const pith_launch *launch);

/* Sets all but the streams, the copies, the scatter and the work space. */
void pith_start_run(pith_run *run, pith_device *device, const pith_runner *runner, const pith_launch *launch);

/* A loop holds up to two copies of the body's variables, and a sanitizer pads them. */
static inline pith_index pith_stack_for(const pith_kernel_ *kernel)
{
    return PITH_LAUNCH_STACK + 3 * kernel->cpu_private_bytes;
}

/* Records a mistake of the kernel that this thread is running. The first one is reported. */
void pith_run_fail(const char *format, ...) __attribute__((cold, format(printf, 1, 2)));

/* ---- For the patterns ---- */

/* Makes `shared_values` values available at run->shared, and sets up each thread's own space. */
pith_status pith_run_reserve(pith_run *run, pith_index shared_values);

/* A thread's `work` comes with its lanes, its scratch, and PITH_PENDING_VALUES values at work->value. Each
 * share has as many more, for its conclusion. */
enum { PITH_PENDING_VALUES = 64 };
pith_work_ pith_begin_work(pith_run *run, int thread);
void pith_end_work(const pith_run *run);

static inline char *pith_share_values(const pith_run *run, int share)
{
    return run->personal + share * run->personal_bytes +
           (PITH_CHUNK_LANES_ + PITH_PENDING_VALUES) * run->value_bytes;
}

/* Runs pieces [0, count) by the launch's schedule. A piece has `indices` indices, for reading the grain. */
void pith_run_share(pith_run *run, pith_task *task, const void *plan, pith_index count, pith_index indices);

static inline void pith_run_loop(pith_run *run, pith_work_ *work)
{
    if (run->runner.supervise)
        run->runner.supervise(run, work);
    else if (run->streams.fetched | run->streams.stored)
        pith_run_strips(&run->streams, run->launch->kernel, run->loop, work);
    else
        run->loop(work);
}

/* Each of the last two leaves its result, not yet finished, at run->shared. */
pith_status pith_run_for(pith_run *run);
pith_status pith_run_reduce(pith_run *run);
pith_status pith_run_scan(pith_run *run);

/* A reduction in steps. The first leaves each chunk's value at its place in run->shared, and the second
 * delivers the result. */
void pith_reduce_chunks(pith_run *run, const pith_order *order, pith_work_ *work, pith_index first,
                        pith_index end);
void pith_join_chunks(pith_run *run, pith_index count);

/* A step that visits all of [0, count) in a scrambled order, when added again and again modulo count. */
pith_index pith_scrambling_step(pith_index count);

#endif
