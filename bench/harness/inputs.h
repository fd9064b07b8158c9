/* The contents of a problem's arrays on the host. */
#ifndef HARNESS_INPUTS_H
#define HARNESS_INPUTS_H

#include "harness/shapes.h"

/* Refuses a settled problem whose given inputs hold invalid values; otherwise generates the other inputs
 * and makes room for the outputs. */
outcome problem_fill(problem *p);

/* Only the last of those steps. */
outcome allocate_outputs(problem *p);

#endif
