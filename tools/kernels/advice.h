/* What to do about an error that a compiler found in a kernel file. Advice only follows an error, so a wrong
 * guess costs a line of text and never a build. */
#ifndef PITH_TOOLS_KERNELS_ADVICE_H
#define PITH_TOOLS_KERNELS_ADVICE_H

#include "signature.h"

/* NULL if there is none. `error` is what gcc or clang says of `line` in the file `path`. */
const char *advise(const kernel_file *file, const char *path, int line, const char *error);

#endif
