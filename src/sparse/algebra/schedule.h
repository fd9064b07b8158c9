/* The order in which a triangle's rows can be worked on. A row's level is one more than the highest of the
 * rows that it needs, so the rows of one level are independent. No result depends on the schedule. */
#ifndef PITH_SPARSE_ALGEBRA_SCHEDULE_H
#define PITH_SPARSE_ALGEBRA_SCHEDULE_H

#include "sparse/algebra/algebra.h"

/* One launch: either a wide level, which its teams share, or narrow ones, which one team takes in turn. */
typedef struct pith_stage {
    int32_t first_level, end_level, teams;
} pith_stage;

typedef struct pith_schedule {
    bool is_upper;
    pith_view *order, *starts; /* the rows level by level, and where each level begins among them */
    pith_stage *stages;
    pith_index stage_count;
} pith_schedule;

/* For the entries on one side of the diagonal. It waits. The caller drops the schedule whatever the status.
 */
pith_status pith_make_schedule(pith_queue *queue, const pith_matrix *matrix, bool is_upper,
                               pith_schedule *made);
void pith_schedule_drop(pith_schedule *schedule);

/* The policy and the first arguments of a kernel that runs stage k. */
#define PITH_STAGE(schedule, k)                                                       \
    pith_league((schedule)->stages[k].teams, 256), (schedule)->stages[k].first_level, \
        (schedule)->stages[k].end_level, (schedule)->starts, (schedule)->order

/* Replaces x with the solution for the schedule's side of the matrix, and its diagonal or ones. */
pith_status pith_substitute(pith_queue *queue, const pith_matrix *matrix, const pith_schedule *schedule,
                            bool has_unit_diagonal, pith_view *x);

#endif
