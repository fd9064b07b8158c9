/* A stand-in for libcuda.so.1. Its memory is the host's, and its kernels do nothing. It holds its caller to
 * the rules in cuda.h, and its uploads are as late as those allow. It is for one thread at a time. */
#ifndef PITH_TESTS_DRIVERS_MOCK_CUDA_H
#define PITH_TESTS_DRIVERS_MOCK_CUDA_H

#include "runtime/backends/cuda/api.h"

#include <stdbool.h>

enum { MOCK_GPUS = 2 };

/* The library exports one, as `mock_cuda`. */
typedef struct mock_cuda_state {
    /* The machine; set these before Pith starts. */
    int version, architectures[MOCK_GPUS]; /* 0 for no GPU */

    CUresult fault;     /* what every call that needs a context returns, as after a kernel's fault */
    CUstream capturing; /* the stream that a graph is being recorded from */

    /* What Pith did. */
    int live; /* contexts, allocations, streams, events, modules and graphs */
    int launches, waits, graph_launches, node_changes;
    int edges, joins;   /* of graphs; a join is an edge after a node's first */
    bool early;         /* the latest launch may start before the one ahead of it has ended */
    char image[128];    /* the latest that was loaded */
    bool claims_memory; /* every address is said to be on GPU 0, rather than on the host */
} mock_cuda_state;

#endif
