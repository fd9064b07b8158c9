/* Holding a problem's outputs against its reference. */
#ifndef HARNESS_VERIFY_H
#define HARNESS_VERIFY_H

#include "harness/problem.h"

/* FAILED if any output is wrong; the cause names the first wrong element. */
outcome verify(const problem *p);

#endif
