/* A view that a kernel only updates atomically costs far less if each thread has a copy of it. */
#ifndef PITH_BACKENDS_HOST_COPIES_H
#define PITH_BACKENDS_HOST_COPIES_H

#include "runtime/core/launch.h"

typedef struct pith_copies {
    char *memory; /* for each thread: whether it has begun, its arguments, and its copies. NULL if there are
                     none */
    pith_index bytes; /* of one thread */
    int threads;
} pith_copies;

/* Makes none if they would not pay, or if memory is short. */
pith_copies pith_plan_copies(pith_device *device, const pith_launch *launch, int threads);

/* The arguments with this thread's copies in place of the views. */
const pith_argument_ *pith_own_copies(const pith_copies *copies, const pith_launch *launch,
                                      const pith_argument_ *arguments, int thread);

/* Joins them to the views. */
void pith_deliver_copies(const pith_copies *copies, const pith_launch *launch);

#endif
