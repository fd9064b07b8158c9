#include "support/pending_files.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

static const int interruptions[] = {SIGINT, SIGTERM, SIGHUP};
enum { INTERRUPTIONS = sizeof interruptions / sizeof *interruptions };

typedef struct pending {
    pith_replacement file;
    struct pending *next;
} pending;

/* A signal may land on any thread, so a mask could not hold it back, and its handler cannot take a mutex. */
static atomic_flag held = ATOMIC_FLAG_INIT;
static atomic_int waiting_signal;
static pending *first;

sigset_t interrupting_signals(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    for (int k = 0; k < INTERRUPTIONS; k++) {
        struct sigaction action;
        if (!sigaction(interruptions[k], NULL, &action) && action.sa_handler != SIG_IGN)
            sigaddset(&signals, interruptions[k]);
    }
    return signals;
}

/* Ends the process, or leaves that to the thread that holds interruptions. */
static void interrupt(int number)
{
    waiting_signal = number;
    if (atomic_flag_test_and_set(&held))
        return;
    for (pending *each = first; each; each = each->next)
        pith_replacement_discard(&each->file);
    sigset_t own;
    sigemptyset(&own);
    sigaddset(&own, number);
    signal(number, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &own, NULL);
    raise(number);
    _Exit(128 + number); /* the first process of a container outlives its own signal */
}

static void handle_interruptions(void)
{
    const struct sigaction action = {
        .sa_handler = interrupt, .sa_mask = interrupting_signals(), .sa_flags = SA_RESTART};
    for (int k = 0; k < INTERRUPTIONS; k++)
        if (sigismember(&action.sa_mask, interruptions[k]))
            sigaction(interruptions[k], &action, NULL);
}

void hold_interruptions(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, handle_interruptions);
    while (atomic_flag_test_and_set(&held))
        sched_yield();
}

void allow_interruptions(void)
{
    atomic_flag_clear(&held);
    if (waiting_signal)
        interrupt(waiting_signal);
}

pith_replacement *pending_open(const char *path)
{
    pending *made = malloc(sizeof *made);
    if (!made)
        return NULL;
    /* Opening a named pipe waits for its reader, which a signal must be able to end. */
    const bool is_stream = pith_is_stream(path);
    bool opened = is_stream && pith_replacement_open(&made->file, path, false);
    hold_interruptions();
    if (!is_stream)
        opened = pith_replacement_open(&made->file, path, false);
    if (opened) {
        made->next = first;
        first = made;
    }
    allow_interruptions();
    if (opened)
        return &made->file;
    free(made);
    return NULL;
}

void pending_close(pith_replacement *file)
{
    pending **link = &first;
    while (&(*link)->file != file)
        link = &(*link)->next;
    pending *ended = *link;
    *link = ended->next;
    pith_replacement_discard(file);
    free(ended);
}
