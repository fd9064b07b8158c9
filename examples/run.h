/* What the examples that take a size and report a rate share. */
#ifndef PITH_EXAMPLES_RUN_H
#define PITH_EXAMPLES_RUN_H

#include "check.h"

#include <time.h>

/* Argument k of the command line, from `least` to a million, or `otherwise` if there is none. */
static inline pith_index argument(int argc, char **argv, int k, pith_index least, pith_index otherwise)
{
    if (k >= argc)
        return otherwise;
    char *end;
    const pith_index value = strtol(argv[k], &end, 10);
    if (*end || value < least || value > 1000000) {
        fprintf(stderr, "argument %d is '%s', not a whole number from %ld to 1000000\n", k, argv[k], least);
        exit(EXIT_FAILURE);
    }
    return value;
}

/* The time in seconds once the queue is empty. A GPU's launches return before they have run. */
static inline double time_when_done(pith_queue *queue)
{
    struct timespec now;
    check(pith_queue_fence(queue));
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif
