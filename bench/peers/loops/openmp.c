/* The module of plain OpenMP's loops. */
#include "openmp.h"

#include <omp.h>

static const char *start(peer_setup *setup)
{
    omp_set_num_threads(setup->threads);
    snprintf(setup->version, sizeof setup->version, "%s", COMPILER);
    return NULL;
}

const peer bench_peer = {routines, .start = start};
