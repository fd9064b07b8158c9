#include "runtime/core/lock.h"

static unsigned forks;
static pthread_mutex_t renewing = PTHREAD_MUTEX_INITIALIZER;

static void count_fork(void)
{
    forks += 1;
    pthread_mutex_init(&renewing, NULL);
}

/* At loading, because a fork before Pith's first call also takes the program's OpenMP threads away. */
__attribute__((constructor)) static void watch_for_forks(void)
{
    pthread_atfork(NULL, NULL, count_fork);
}

unsigned pith_forks(void)
{
    return forks;
}

void pith_lock(pith_mutex *lock)
{
    if (lock->forks != forks) {
        pthread_mutex_lock(&renewing);
        if (lock->forks != forks)
            pthread_mutex_init(&lock->mutex, NULL);
        lock->forks = forks;
        pthread_mutex_unlock(&renewing);
    }
    pthread_mutex_lock(&lock->mutex);
}

void pith_unlock(pith_mutex *lock)
{
    pthread_mutex_unlock(&lock->mutex);
}
