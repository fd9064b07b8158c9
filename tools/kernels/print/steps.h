/* A step is what a loop calls. It turns the launch's arguments into those of the body, or of a function of
 * its plan. */
#ifndef PITH_TOOLS_KERNELS_PRINT_STEPS_H
#define PITH_TOOLS_KERNELS_PRINT_STEPS_H

#include "print/printer.h"

/* How the names in a kernel's text begin. */
const char *entry_of(const kernel *of);

/* How its other names begin, so that those of `heat` and of `heat_interior` never meet. */
const char *prefix_of(const kernel *of);

/* The type of a parameter's elements, and the one in which value number `k` reaches a GPU. */
const char *element_name(printer *p, const parameter *of);
const char *value_name(printer *p, const parameter *of, int k);

/* The plan for the printer's target. */
const plan *plan_of(const printer *p, const kernel *of);

/* Defines NAME_step_ or NAME_checked_step_, and NAME_ROLE_step_ for each function of the plan. */
void put_steps(printer *p, const kernel *of);

#endif
