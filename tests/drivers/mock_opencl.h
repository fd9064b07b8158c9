/* Stands between Pith and the real OpenCL driver, and makes its device a lesser one. */
#ifndef PITH_TESTS_DRIVERS_MOCK_OPENCL_H
#define PITH_TESTS_DRIVERS_MOCK_OPENCL_H

#include "runtime/backends/opencl/platform.h"

/* Zero in a field leaves the device as it is. */
typedef struct mock_opencl_state {
    struct {
        cl_device_info which;
        const void *value;
        size_t bytes;
    } answers[4];
    const char *preamble; /* of each program's text */
    size_t argument_bytes;
    cl_int next_wait; /* what it fails with, once */
    int binaries;     /* that were asked for */
    int flushes, barriers;
} mock_opencl_state;

/* After pith_opencl_count has succeeded. */
mock_opencl_state *install_mock_opencl(void);

#endif
