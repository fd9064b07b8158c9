/* How much stack a kernel's own variables take, so that a launch can see to it that they fit. */
#ifndef PITH_TOOLS_KERNELS_FRAMES_H
#define PITH_TOOLS_KERNELS_FRAMES_H

#include "compiler.h"

/* Sets each kernel's private_bytes, from the frames that the compiler gives its functions. `reading` are the
 * flags with which the file was surveyed. */
void measure_frames(const compiler *cc, words reading, kernel_file *file);

#endif
