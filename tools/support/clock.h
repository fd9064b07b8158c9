#ifndef PITH_SUPPORT_CLOCK_H
#define PITH_SUPPORT_CLOCK_H

#include <time.h>

static inline double seconds_on(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* From a clock that never goes back. omp_get_wtime will not do: clang's counts whole microseconds. */
static inline double clock_seconds(void)
{
    return seconds_on(CLOCK_MONOTONIC);
}

#endif
