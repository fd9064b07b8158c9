/* A range whose terms are distributed over several processes. The runtime reduces this process's chunks, and
 * leaves joining them to the functions below, which whoever connects the processes supplies. */
#ifndef PITH_CORE_DISTRIBUTED_RANGE_H
#define PITH_CORE_DISTRIBUTED_RANGE_H

#include "runtime/core/status.h"

#include <pith/detail/abi.h>

typedef struct pith_distributed_range_ pith_distributed_range;

struct pith_distributed_range_ {
    pith_index first, terms; /* this process's, among those of all */
    pith_index chunk;        /* their length */

    /* Takes the values of this process's next `count` chunks. */
    void (*take)(pith_distributed_range *distributed, const pith_kernel_ *kernel, const void *values,
                 pith_index count);

    /* Called exactly once for each reduction, even one that failed with `status`. Sets `value` to the join of
     * what all processes took, or returns the same failure on all. */
    pith_status (*join)(pith_distributed_range *distributed, pith_status status, const pith_kernel_ *kernel,
                        void *value);

    /* Keeps a failure and its message for the next join, so that this process can go on making
     * the calls that the others wait for. */
    void (*hold)(pith_distributed_range *distributed, pith_status status);

    /* Optional: called before a reduction over these indices, to set the tiles that are its chunks. */
    pith_status (*tile)(pith_distributed_range *distributed, const pith_kernel_ *kernel,
                        const pith_index *begin, const pith_index *end, pith_index *tile);
};

/* One SCATTER argument after its kernel has run. The last three are valid only if nothing has failed. */
typedef struct pith_scattered_view {
    const char *kernel, *name;
    const pith_view *view;
    pith_view *bins; /* of its sums; see detail/bins.h */
    int reals;       /* in an element */
} pith_scattered_view;

/* Joins the bins of several processes. */
typedef struct pith_sum_exchange_ pith_sum_exchange;

struct pith_sum_exchange_ {
    /* Called on every process, even after a failure with `status`, and returns the same on all. */
    pith_status (*run)(const pith_sum_exchange *exchange, pith_queue *queue, pith_status status,
                       const pith_scattered_view *sums);
    pith_status (*agree)(const pith_sum_exchange *exchange, pith_status status); /* ends the launch */
    void *halo, *partition;
};

/* Leaves `status` as it is if there is no distributed range. */
static inline pith_status pith_distributed_hold(pith_distributed_range *distributed, pith_status status)
{
    if (!distributed || !status)
        return status;
    distributed->hold(distributed, status);
    return PITH_OK;
}

#endif
