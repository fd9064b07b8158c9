/* All that a peer and the benchmark's driver know of each other. A peer is a module in C, C++ or CUDA that
 * defines `bench_peer` and does not link Pith. docs/benchmarks.md shows a whole one.
 *
 * A function that returns text returns NULL, or else why it failed. */
#ifndef BENCH_PEERS_PEER_H
#define BENCH_PEERS_PEER_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A parameter or an array. */
typedef struct task_operand {
    const char *name;
    double number;
    void *data;
    int64_t extent[3]; /* of an array's first axes */
} task_operand;

enum { MAX_OPERANDS = 32 };

/* The work, on the very arrays that Pith uses: row-major, and in the device's memory except for a result that
 * the host waits for. */
typedef struct task {
    const char *variant; /* "" if the case has none */
    int count;
    task_operand operands[MAX_OPERANDS];
    void *state; /* the peer's own, NULL at first */

    /* Set by a peer whose `run` leaves its answer elsewhere: moves it to these arrays, outside the timing. */
    const char *(*deliver)(struct task *t);
    double own_seconds; /* set by `run` if it timed the work itself */
} task;

/* A name that the case lacks is a bug, and aborts. */
static inline const task_operand *task_operand_named(const task *t, const char *name)
{
    for (int k = 0; k < t->count; k++)
        if (t->operands[k].name[0] == name[0] && !strcmp(t->operands[k].name, name))
            return &t->operands[k];
    fprintf(stderr, "the case has no operand '%s'\n", name);
    abort();
}

static inline int64_t task_whole(const task *t, const char *name)
{
    return (int64_t)task_operand_named(t, name)->number;
}

static inline double task_real(const task *t, const char *name)
{
    return task_operand_named(t, name)->number;
}

static inline void *task_array(const task *t, const char *name)
{
    return task_operand_named(t, name)->data;
}

/* A peer's way to do one case. Only `run` is timed. */
typedef struct routine {
    const char *name;                /* the case's */
    const char *variant;             /* NULL for all of them */
    const char *(*run)(task *t);     /* one repetition, which need not wait for a GPU */
    const char *(*prepare)(task *t); /* optional */
    void (*release)(task *t);        /* optional; called even if `prepare` failed */
} routine;

typedef struct peer_setup {
    int threads;      /* of a CPU */
    int gpu;          /* the CUDA device's number */
    char version[96]; /* for `start` to fill */
} peer_setup;

typedef struct peer {
    const routine *routines; /* ends with a NULL name */
    const char *(*start)(peer_setup *setup);
    const char *(*wait)(void); /* for all that `run` has queued; optional on a CPU */
    void (*stop)(void);        /* optional */
    int own_threads;           /* true if it has a pool other than OpenMP's, which must fall asleep first */
} peer;

__attribute__((visibility("default"))) extern const peer bench_peer;

#ifdef __cplusplus
}
#endif

#endif
