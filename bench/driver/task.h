/* Describing a case to the peers. */
#ifndef BENCH_DRIVER_TASK_H
#define BENCH_DRIVER_TASK_H

#include "harness/problem.h"
#include "peers/peer.h"

/* The problem's variant and numeric parameters, to which a case adds its arrays and any other numbers. */
task task_of(const problem *p);
void task_add_number(task *t, const char *name, double number);

/* Adds a view's host or CUDA address. Other memory, which no peer could use, gives NULL. */
void task_add_view(task *t, const char *name, const pith_view *view);

#endif
