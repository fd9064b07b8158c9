/* Holding a problem's outputs against its reference. */
#ifndef HARNESS_VERIFY_H
#define HARNESS_VERIFY_H

#include "harness/problem.h"

/* FAILED if any output is wrong; the cause names the first wrong element. */
outcome verify(const problem *p);

enum { MAX_VERIFIED = 8 };

/* The same for several problems that differ only in their outputs; the fault of a right one is empty. The
 * reference runs once, or if it reads the outputs, once for each distinct set of them. */
void verify_together(const problem *const *problems, int count, phrase *faults);

#endif
