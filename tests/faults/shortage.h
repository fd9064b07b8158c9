/* Makes Pith's allocations fail on demand, and counts those that it holds. The product has no hook for this:
 * host_shortage.c replaces the C library's allocator, and device_shortage.c the functions of the drivers. */
#ifndef PITH_TESTS_FAULTS_SHORTAGE_H
#define PITH_TESTS_FAULTS_SHORTAGE_H

#include <stdatomic.h>
#include <stdbool.h>

typedef struct shortage_state {
    atomic_bool armed;     /* requests are counted, and may fail */
    atomic_long countdown; /* the request that takes it from 1 to 0 fails; at 0 or below, none will */
    bool lasting;          /* so do all after that one, until the shortage is disarmed */
    atomic_long requests, refusals;
    atomic_long blocks, handles; /* held now: of host memory, and of drivers */
} shortage_state;

extern shortage_state shortage;

/* Counts a request, and says whether it must fail. */
bool shortage_refuses(void);

#endif
