/* A range whose terms are spread over several processes. The runtime reduces this process's chunks, and
 * leaves joining them to the functions below, which Pith::mpi supplies. So nothing here knows how processes
 * talk. */
#ifndef PITH_CORE_SPREAD_H
#define PITH_CORE_SPREAD_H

#include "runtime/core/status.h"

#include <pith/detail/abi.h>

typedef struct pith_spread pith_spread;

struct pith_spread {
    pith_index first, terms; /* this process's, among those of all */
    pith_index chunk;        /* their length */

    /* Takes the values of this process's next `count` chunks. */
    void (*take)(pith_spread *spread, const pith_kernel_ *kernel, const void *values, pith_index count);

    /* Called exactly once for each reduction, even one that failed with `status`. Sets `value` to the join of
     * what all processes took, or returns the same failure on all. */
    pith_status (*join)(pith_spread *spread, pith_status status, const pith_kernel_ *kernel, void *value);

    /* Returns the same status on all processes, and sets *flag on all if it is set on any. */
    pith_status (*agree)(pith_spread *spread, pith_status status, bool *flag);

    /* Keeps a failure and its message for the next join or agreement, so that this process can go on making
     * the calls that the others wait for. */
    void (*hold)(pith_spread *spread, pith_status status);
};

/* This process's terms, numbered from 0. */
static inline pith_policy pith_spread_range(pith_spread *spread)
{
    pith_policy range = pith_range(0, spread->terms);
    range.spread_ = spread;
    return range;
}

/* These two leave `status` as it is if there is no spread. `flag` may be NULL. */
static inline pith_status pith_spread_hold(pith_spread *spread, pith_status status)
{
    if (!spread || !status)
        return status;
    spread->hold(spread, status);
    return PITH_OK;
}

static inline pith_status pith_spread_agree(pith_spread *spread, pith_status status, bool *flag)
{
    return spread ? spread->agree(spread, status, flag) : status;
}

#endif
