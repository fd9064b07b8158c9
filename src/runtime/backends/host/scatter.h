/* How CPU threads get their terms into a launch's bins without atomics. A lone thread adds them there. If the
 * views are small beside the range, each thread has bins of its own, which are joined at the end. Otherwise
 * the sums are cut into stripes, and a thread collects terms for each until they are worth taking its lock.
 */
#ifndef PITH_BACKENDS_HOST_SCATTER_H
#define PITH_BACKENDS_HOST_SCATTER_H

#include "runtime/core/launch.h"

enum { PITH_STRIPES = 256 };

typedef struct pith_scatter {
    uint64_t *bins;
    pith_index sums;
    int view_count;
    struct pith_scatter_target {
        uintptr_t begin, bytes;
        pith_index first_sum;
        int real_shift;
    } views[PITH_MAX_PARAMETERS_];

    int threads, stripe_shift;
    int loop; /* the instruction set */
    bool has_own_bins;
    char *memory; /* `bytes` for each thread */
    pith_index bytes;
    struct {
        _Alignas(16) atomic_bool is_held;
    } locks[PITH_STRIPES];
} pith_scatter;

pith_status pith_plan_scatter(pith_device *device, const pith_launch *launch, int threads, int loop,
                              pith_scatter *plan);

/* Sends what the calling thread scatters between these two calls to that thread's part of the plan. */
void pith_begin_scattering(pith_scatter *plan, int thread);
void pith_end_scattering(void);

/* Brings in what the threads still hold. */
void pith_finish_scatter(pith_scatter *plan);

#endif
