/* Arrays in NumPy's .npy format. */
#ifndef HARNESS_NPY_H
#define HARNESS_NPY_H

#include "algorithms/npy.h"
#include "support/outcome.h"

/* Reads a stream of `size` bytes that holds one array of `type`, in either order of axes and of bytes, as
 * a new row-major host view. Nothing is allocated for data that the stream lacks. */
outcome npy_read(FILE *stream, int64_t size, const char *label, pith_type type, pith_view **view);

/* Writes a row-major array as version 1. Errors stay in the stream, for whoever closes it. */
void npy_write(FILE *stream, pith_type type, pith_shape shape, const void *data);

#endif
