/* Starting the listeners that the environment names, and finishing them when the program ends. */
#include "runtime/profile/session.h"

#include "runtime/core/fenv.h"
#include "runtime/core/library.h"
#include "runtime/core/signals.h"

#include <pith/profile.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The trace is last because it alone leaves something behind, should a later one fail to start. */
static const pith_listener *const known[] = {&pith_summary_listener, &pith_nvtx_listener,
                                             &pith_kokkos_listener, &pith_trace_listener};
enum { KNOWN = sizeof known / sizeof(const pith_listener *) };

atomic_bool pith_profiling = true;
const pith_listener *pith_listeners[KNOWN + 1];
bool pith_events_lost;

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static pith_outcome started;
static atomic_bool failure_untold; /* starting failed, and no caller has been given the status */
static bool began;                 /* in this process, and whether or not it has finished */

void pith_session_lock(void)
{
    pthread_mutex_lock(&lock);
}

void pith_session_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

bool pith_session_is_exclusive(void)
{
    bool exclusive = false;
    for (const pith_listener **each = pith_listeners; *each; ++each)
        exclusive |= (*each)->exclusive;
    return exclusive;
}

bool pith_session_is_timed(void)
{
    bool timed = false;
    for (const pith_listener **each = pith_listeners; *each; ++each)
        timed |= (*each)->ran != NULL;
    return timed;
}

const char *pith_process_rank(void)
{
    static const char *const variables[] = {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "SLURM_PROCID",
                                            NULL};
    for (const char *const *variable = variables; *variable; ++variable) {
        const char *rank = getenv(*variable);
        if (rank && *rank && !rank[strspn(rank, "0123456789")])
            return rank;
    }
    return NULL;
}

/* ---- Starting ---- */

static pith_status start_listeners(void)
{
    for (int k = 0, count = 0; k < KNOWN; ++k) {
        const char *setting = secure_getenv(known[k]->variable);
        bool wanted = setting && *setting;
        const pith_status status = wanted ? known[k]->start(setting, &wanted) : PITH_OK;
        if (status) {
            pith_listeners[0] = NULL;
            return pith_fail(status, "%s: %s", known[k]->variable, pith_error_message());
        }
        if (wanted)
            pith_listeners[count++] = known[k];
    }
    return PITH_OK;
}

/* There is nobody left to take a status. */
static void finish_at_exit(void)
{
    if (!pith_profile_finish())
        return;
    const sigset_t held = pith_hold_write_signals();
    fprintf(stderr, "%s\n", pith_error_message());
    pith_drop_write_signals(&held);
}

/* What has been recorded is the parent's to report, and another of its threads may have held the lock. */
static void stop_in_child(void)
{
    began = false;
    failure_untold = false;
    pith_profiling = false;
}

static void start(void)
{
    pith_keep_outcome(&started, start_listeners());
    failure_untold = started.status != PITH_OK;
    if (pith_listeners[0] || started.status) {
        atexit(finish_at_exit);
        pthread_atfork(NULL, NULL, stop_in_child);
    }
    pith_profiling = began = pith_listeners[0] != NULL;
}

static void start_once(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
}

pith_status pith_profile_start(void)
{
    start_once();
    failure_untold = false;
    return pith_repeat_outcome(&started);
}

bool pith_session_enter(void)
{
    start_once();
    if (!began)
        return false;
    pith_session_lock();
    if (pith_listeners[0])
        return true;
    pith_session_unlock();
    return false;
}

/* ---- Finishing ---- */

pith_status pith_session_finish(void (*flush)(void))
{
    PITH_DEFAULT_FENV;
    start_once();
    if (atomic_exchange(&failure_untold, false))
        return pith_repeat_outcome(&started);
    if (!atomic_exchange(&pith_profiling, false))
        return PITH_OK;

    pith_status status = PITH_OK;
    pith_session_lock();
    flush();
    for (const pith_listener **each = pith_listeners; *each; ++each) {
        const pith_status latest = (*each)->finish ? (*each)->finish() : PITH_OK;
        if (latest)
            status = pith_fail(latest, "%s: %s", (*each)->variable, pith_error_message());
    }
    if (!status && pith_events_lost)
        status = pith_fail(PITH_ERROR_MEMORY, "the profile lacks some events: out of host memory");
    pith_listeners[0] = NULL;
    pith_session_unlock();
    return status;
}
