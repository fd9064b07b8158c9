/* The examples stop at the first failure. A real program might rather pass the status on. */
#ifndef PITH_EXAMPLES_CHECK_H
#define PITH_EXAMPLES_CHECK_H

#include <pith/pith.h>
#include <stdio.h>
#include <stdlib.h>

static inline void check(pith_status status)
{
    if (status) {
        fprintf(stderr, "%s\n", pith_error_message());
        exit(EXIT_FAILURE);
    }
}

#endif
