/* The values that an option runs through. */
#ifndef PITH_COMMAND_SWEEP_H
#define PITH_COMMAND_SWEEP_H

#include "support/outcome.h"

#include <jansson.h>

/* Adds a comma-separated list to an array of strings, without repeats. An item FIRST..LAST doubles from
 * FIRST, and FIRST..LAST:FACTOR multiplies by that; both end with LAST. If FIRST and LAST are whole, so is
 * every value. A refusal names `option`. */
outcome expand_sweep(const char *option, const char *list, json_t *values);

#endif
