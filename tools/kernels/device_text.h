/* Turns a preprocessed GPU unit into one small, self-contained text for each kernel. */
#ifndef PITH_TOOLS_KERNELS_DEVICE_TEXT_H
#define PITH_TOOLS_KERNELS_DEVICE_TEXT_H

#include "compiler.h"
#include "signature.h"

/* Ordinary names in C that are keywords in C++ or OpenCL. */
words reserved_words(void);

/* Makes device texts spell differently both the reserved words and whatever the file declares, so that a
 * helper may be called `dot` and a variable `half`. */
void rename_user_names(const kernel_file *file);

/* The declarations of `unit` that this kernel's entry points need. Records its assertions in `of`. With
 * `may_lack_doubles`, those that need double precision are conditional. */
char *device_text(const compiler *cc, declarations unit, kernel *of, bool may_lack_doubles);

#endif
