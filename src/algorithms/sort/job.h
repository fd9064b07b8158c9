/* One call of the sort, and the two ways to carry it out. */
#ifndef PITH_ALGORITHMS_SORT_JOB_H
#define PITH_ALGORITHMS_SORT_JOB_H

#include "algorithms/operands.h"

/* Of each pair of arrays, the first is the caller's and the second is spare. */
typedef struct pith_sort_job {
    pith_queue *queue;
    pith_index count;
    int order;           /* PITH_KEYS_UNSIGNED or its kin */
    int words;           /* of 32 bits in a value: none, one or two */
    pith_view keys[2];   /* as u32 or u64 */
    pith_view values[2]; /* as u32 */
} pith_sort_job;

#define PITH_FOR_KEYS(job, name, suffix) \
    ((job)->keys->info.type == PITH_U32 ? name##_u32##suffix : name##_u64##suffix)

/* For a device with lanes, and for one without. */
pith_status pith_sort_in_tiles(pith_sort_job *job);
pith_status pith_sort_in_spans(pith_sort_job *job);

/* Gives the job its spare arrays, in a workspace whose view[2] and view[3] meet the two needs. */
static inline pith_status pith_sort_begin(pith_sort_job *job, pith_need first, pith_need second,
                                          pith_workspace *workspace)
{
    const pith_need keys = {job->keys->info.type, job->count}, values = {PITH_U32, job->count * job->words};
    PITH_TRY(pith_workspace_begin(job->queue, PITH_NEEDS(keys, values, first, second), workspace));
    job->keys[1] = workspace->view[0];
    job->values[1] = workspace->view[1];
    return PITH_OK;
}

/* After a pass for each digit that `varying` names, brings everything to the caller's arrays. */
pith_status pith_sort_finish(pith_sort_job *job, pith_view *varying);

#endif
