/* The listeners of this process, and the one lock of this folder. */
#ifndef PITH_PROFILE_SESSION_H
#define PITH_PROFILE_SESSION_H

#include "runtime/core/fenv.h"
#include "runtime/profile/event.h"

/* Takes the lock if anyone listens, having started them if need be. */
bool pith_session_enter(void);

/* The lock is recursive. What was open when the session finished still needs it, and finds no listeners. */
void pith_session_lock(void);
void pith_session_unlock(void);

/* What pith_profile_finish does. Under the lock, `flush` reports the events that are still open. */
pith_status pith_session_finish(void (*flush)(void));

/* Ends with NULL. Read under the lock. */
extern const pith_listener *pith_listeners[];

#define PITH_TELL_LISTENERS(call, ...)                                            \
    do {                                                                          \
        PITH_DEFAULT_FENV;                                                        \
        for (const pith_listener *const *each_ = pith_listeners; *each_; ++each_) \
            if ((*each_)->call)                                                   \
                (*each_)->call(__VA_ARGS__);                                      \
    } while (0)

/* Set, under the lock, when an event goes unrecorded for lack of memory. */
extern bool pith_events_lost;

/* Whether some listener is exclusive, and whether some wants the device's times. */
bool pith_session_is_exclusive(void);
bool pith_session_is_timed(void);

/* The process's rank as a launcher of MPI programs has set it; NULL if none has. */
const char *pith_process_rank(void);

#endif
