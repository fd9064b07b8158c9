/* Work for the host's threads. */
#ifndef PITH_CORE_TASKS_H
#define PITH_CORE_TASKS_H

#include <pith/device.h>

/* Pieces [0, count), cut into equal shares. Each thread begins with the same share every time, so that it
 * finds its data in its own cache, and then takes over what a late or slow one has not begun. */
typedef struct pith_loop {
    pith_index count;
    int threads;            /* the most */
    bool backwards;         /* a share is taken from its end */
    bool whole_shares;      /* or all at once */
    pith_index stack_bytes; /* that `run` needs; the caller has them */
    void *context;
    /* `thread` is below `threads`, and no two calls at one time have the same. */
    void (*run)(void *context, int thread, pith_index first, pith_index end);
    /* Optional: called once for each share, by the thread that finishes it. */
    void (*conclude)(void *context, int share, pith_index first, pith_index end);
} pith_loop;

typedef struct pith_loop_report {
    int shares;
    pith_index pieces; /* that the caller ran of its own share, */
    int64_t ticks;     /* and in what time */
} pith_loop_report;

/* Returns when all pieces have run, each in the default floating-point environment. */
pith_loop_report pith_run_pieces(const pith_loop *loop);

/* Calls task(context, k) once for each k in [0, count), starting them in ascending order, and waits. A
 * failure's message belongs to its thread, so a task leaves what went wrong in the context. */
void pith_run_tasks(int threads, pith_index count, void (*task)(void *context, pith_index k), void *context);

/* The threads for such work on behalf of a device: its own if it is a CPU, else those of pith_host(). */
int pith_task_threads(const pith_device *device);

/* Where share `k` of `shares` equal ones begins, among `count` pieces. */
static inline pith_index pith_share_start(pith_index count, pith_index shares, pith_index k)
{
    return k * (count / shares) + (k < count % shares ? k : count % shares);
}

#endif
