/* Finds what a kernel wrote outside the views that it may write. */
#ifndef PITH_BACKENDS_CHECK_WATCH_H
#define PITH_BACKENDS_CHECK_WATCH_H

#include "runtime/core/launch.h"

/* Hashes of what must not change, by argument. */
typedef struct pith_watch {
    uint64_t elements[PITH_MAX_PARAMETERS_], before[PITH_MAX_PARAMETERS_], after[PITH_MAX_PARAMETERS_];
} pith_watch;

/* Also renews the guard zones, so that a mistake shows each time it is made. */
void pith_watch_begin(const pith_launch *launch, pith_watch *watch);

pith_status pith_watch_end(const pith_launch *launch, const pith_watch *watch);

#endif
