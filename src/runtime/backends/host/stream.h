/* Long ranges on a CPU. One core cannot keep enough loads in flight to use its share of the memory, so a box
 * runs strip by strip, and between the strips the library fetches ahead in the views that the kernel walks.
 * A view that it overwrites is gathered in the first-level cache and stored past the others, which saves
 * reading it. */
#ifndef PITH_BACKENDS_HOST_STREAM_H
#define PITH_BACKENDS_HOST_STREAM_H

#include "runtime/core/launch.h"

typedef struct pith_streams {
    uint64_t fetched, stored; /* a bit for each parameter; if there is none, the launch does not stream */
    pith_index strip, ahead;  /* indices */
    uint16_t paces[PITH_MAX_PARAMETERS_]; /* bytes from one index to the next */
    bool is_long;                         /* as `fetches` in pith_work_ */
} pith_streams;

/* The plan depends on the launch and the machine, and not on the number of threads. */
void pith_plan_streams(const pith_device *device, const pith_launch *launch, const pith_argument_ *arguments,
                       pith_streams *streams);

/* Does what loop(work) does. */
void pith_run_strips(const pith_streams *streams, const pith_kernel_ *kernel, pith_loop_function_ *loop,
                     const pith_work_ *work);

/* Orders this thread's stores before whatever it does next. */
void pith_finish_streams(const pith_streams *streams);

#endif
