/* The totals behind PITH_PROFILE's table. */
#ifndef PITH_PROFILE_ROWS_H
#define PITH_PROFILE_ROWS_H

#include "runtime/profile/event.h"

#include <stdio.h>

/* A row's kind is that of an event, or one of these. */
enum { PITH_ROW_SPACE = PITH_EVENT_REGION + 1, PITH_ROW_LABEL, PITH_ROW_NOTE };

typedef struct pith_row {
    /* The key. */
    int kind;
    struct pith_row *parent; /* of a region, the one around it; of a label, its space */
    const char *device, *name;

    int64_t calls;       /* or allocations */
    int64_t nanoseconds; /* the device's for work, else the host's */
    int64_t work;        /* of a region: the devices' nanoseconds on what was launched in it */
    double bytes;        /* copied or zeroed */

    pith_index held, most_held; /* by a space or a label */
    pith_index held_at_peak;    /* by a label, when its space held the most */
    int64_t peaks;              /* of a space, how often it has passed its most; of a label, those noticed */

    char texts[];
} pith_row;

/* Sorts the rows, and writes the table of a program that has run for `nanoseconds`. */
void pith_write_table(FILE *out, pith_row **rows, size_t count, int64_t nanoseconds);

#endif
