/* Finds an element that two iterations of a range both change. The written views are copied before the first
 * iteration and again halfway, and a byte that changes in each half has two writers. The order is scrambled,
 * so neighbours, and the many writers of one bin, tend to fall in different halves. */
#ifndef PITH_BACKENDS_CHECK_RACE_H
#define PITH_BACKENDS_CHECK_RACE_H

#include "runtime/core/launch.h"

/* Zero at first; free `copies` at the end. */
typedef struct pith_race {
    char *copies; /* kept from launch to launch */
    pith_index capacity;
    pith_index bytes;     /* of one copy; 0 if this launch is not examined */
    pith_index remaining; /* iterations of the first half */
} pith_race;

pith_status pith_race_begin(const pith_launch *launch, pith_race *race);

/* After each iteration. */
void pith_race_count(const pith_launch *launch, pith_race *race);

pith_status pith_race_end(const pith_launch *launch, const pith_race *race);

#endif
