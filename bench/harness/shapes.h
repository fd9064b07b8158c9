/* Making a problem's parameters and the shapes of its arrays agree. */
#ifndef HARNESS_SHAPES_H
#define HARNESS_SHAPES_H

#include "harness/problem.h"

/* Derives size parameters from the given arrays, checks the limits, and fixes every shape. */
outcome problem_settle(problem *p);

#endif
