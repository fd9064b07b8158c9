/* A stand-in for NVRTC. Its output is a line such as "13.0 cubin sm_90". */
#ifndef PITH_TESTS_DRIVERS_MOCK_NVRTC_H
#define PITH_TESTS_DRIVERS_MOCK_NVRTC_H

#include "runtime/backends/cuda/api.h"

#include <stdbool.h>

/* The library exports one, as `mock_nvrtc`. */
typedef struct mock_nvrtc_state {
    int major, minor;
    int architectures[4];
    nvrtcResult result;     /* of a compilation */
    bool assumes_alignment; /* the last text did */
} mock_nvrtc_state;

#endif
