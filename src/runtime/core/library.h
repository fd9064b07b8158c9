/* Opens a vendor's library when it is first needed, so that a program starts without it. */
#ifndef PITH_CORE_LIBRARY_H
#define PITH_CORE_LIBRARY_H

#include "runtime/core/status.h"

#include <stddef.h>

/* A vendor's functions are listed as X(result, name, parameters). These turn such a list into the fields of a
 * struct of pointers, and into the names to look up. */
#define PITH_FUNCTION_FIELD(result, name, parameters) result(*name) parameters;
#define PITH_FUNCTION_NAME(result, name, parameters) #name,

/* Fills `table`, a struct of function pointers, from `names`, which end with NULL. The library stays loaded.
 */
pith_status pith_load_library(const char *path, const char *const *names, void *table);

/* How a start-up that runs once went, kept to tell every later caller. */
typedef struct pith_outcome {
    pith_status status;
    char message[512];
} pith_outcome;

/* What takes its place in a child process, since a driver's threads and handles do not survive a fork. */
#define PITH_FORKED_OUTCOME(driver)                                                                    \
    {                                                                                                  \
        PITH_ERROR_UNAVAILABLE, driver " cannot be used in a process that was forked after it started" \
    }

void pith_keep_outcome(pith_outcome *outcome, pith_status status);
pith_status pith_repeat_outcome(const pith_outcome *outcome);

#endif
