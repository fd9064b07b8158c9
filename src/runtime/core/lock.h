/* A mutex that a forked child can take even if another thread of its parent held it. */
#ifndef PITH_CORE_LOCK_H
#define PITH_CORE_LOCK_H

#include <pthread.h>
#include <stdatomic.h>

/* Zero is unlocked, and it needs no destroying. */
typedef struct pith_mutex {
    pthread_mutex_t mutex;
    atomic_uint forks; /* of the process that last used it */
} pith_mutex;

void pith_lock(pith_mutex *lock);
void pith_unlock(pith_mutex *lock);

/* How many forks lie between this process and the one that loaded the library. */
unsigned pith_forks(void);

#endif
