/* A launch whose policy and arguments have been checked, as a back end receives it. */
#ifndef PITH_CORE_LAUNCH_H
#define PITH_CORE_LAUNCH_H

#include "runtime/core/distributed_range.h"
#include "runtime/core/view.h"

#include <pith/detail/abi.h>

/* The indices as the user gave them. */
typedef struct pith_box {
    int rank;
    pith_index begin[PITH_MAX_RANK], end[PITH_MAX_RANK];
} pith_box;

/* A policy in plain terms. A range of lower rank, or a league, uses the last dimensions; one of higher rank
 * has all its outer ones in the first. */
typedef struct pith_domain {
    pith_box box;
    pith_index begin[3], extent[3], count;
    pith_index tile[3]; /* PITH_AUTO where the user named none */
    bool tiled, dynamic;
    pith_index grain, resident;
    int team_size, vector_length;
    pith_distributed_range
        *distributed; /* if set, a reduction hands it each chunk's value, and delivers no result */
} pith_domain;

typedef struct pith_launch {
    const pith_kernel_ *kernel;
    const void *const *arguments;
    bool into;      /* results go to views */
    bool backwards; /* a hint: the end of the range is likelier to be in a cache than its beginning */
    pith_domain domain;
    pith_index scratch_bytes; /* per team; a multiple of every piece's alignment */
    pith_index scratch_offset[PITH_MAX_PARAMETERS_];
    const pith_view *bins; /* if the kernel scatters; see detail/bins.h */
    pith_index first_sum[PITH_MAX_PARAMETERS_];
} pith_launch;

/* The steps of pith_launch_. The last must be taken even after a failure, which is its `status`. */
pith_status pith_check_abi(const pith_kernel_ *kernel);
pith_status pith_prepare_launch(pith_launch *launch, const pith_kernel_ *kernel, const pith_queue *queue,
                                const pith_policy *policy, const void *const *arguments, bool into);
pith_status pith_submit_launch(pith_queue *queue, pith_launch *launch, pith_distributed_range *distributed,
                               pith_status status);

pith_status pith_read_policy(const pith_device *device, const pith_kernel_ *kernel, const pith_policy *policy,
                             pith_domain *domain);

void pith_gather_facts(const pith_launch *launch, pith_launch_facts_ *facts);

/* Refuses a launch that is certain to leave a view, or to race. */
pith_status pith_check_subscripts(const pith_device *device, const pith_launch *launch);

static inline bool pith_takes_view(const pith_launch *launch, int k)
{
    const pith_role_ role = launch->kernel->parameters[k].role;
    return role == PITH_ROLE_IN_ || role == PITH_ROLE_OUT_ || role == PITH_ROLE_INOUT_ ||
           (role == PITH_ROLE_REDUCER_ && launch->into);
}

/* Argument `k` if it is a view, including one for a result; else NULL. */
static inline const pith_view *pith_view_argument(const pith_launch *launch, int k)
{
    return pith_takes_view(launch, k) ? launch->arguments[k] : NULL;
}

/* The reals from the first element of argument `k` to its last, if it is a SCATTER view; else 0. */
static inline pith_index pith_sums_of(const pith_launch *launch, int k)
{
    const int bytes = launch->kernel->parameters[k].scattered_bytes;
    return bytes ? ((const pith_view *)launch->arguments[k])->bytes / bytes : 0;
}

/* The elements asked for by argument `k`, a piece of scratch. */
static inline pith_index pith_scratch_count(const pith_launch *launch, int k)
{
    return *(const pith_index *)launch->arguments[k];
}

/* Hands out the fields of a finished value, to the caller's variables or to views that the host can write. */
void pith_deliver_results(const pith_launch *launch, const void *value);

#endif
