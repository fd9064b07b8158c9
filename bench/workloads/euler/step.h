/* The calls of a time step, for one device or for a rank's part of a grid. */
#ifndef WORKLOADS_EULER_STEP_H
#define WORKLOADS_EULER_STEP_H

#include "kernels.h"

enum { FIELDS = 7, STAGES = 2 };

/* Sod's tube is solved to this time at most, before any wave reaches a wall. */
#define SOD_TIME 0.2

typedef struct flow {
    int problem;
    pith_index nx, ny;
    pith_view *fields[FIELDS]; /* those of a `gas`, of which the first is the state */
    pith_view *clock, *fastest;

    /* Optional: the part of a range that lies within `reach` of this rank's cells. */
    pith_policy (*clip)(void *grid, pith_policy range, pith_index reach);
    void *grid;
} flow;

pith_status flow_start(pith_queue *queue, const flow *f);

/* A step is these in turn, with both stages. Stage k needs the ghost cells of field k, where other ranks own
 * them. */
pith_status flow_find_speed(pith_queue *queue, const flow *f);
pith_status flow_stage(pith_queue *queue, const flow *f, int stage);

#endif
