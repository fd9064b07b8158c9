/* The front end: from a preprocessed kernel file to the trees of its kernels. */
#ifndef PITH_TOOLS_KERNELS_PARSE_KERNELS_H
#define PITH_TOOLS_KERNELS_PARSE_KERNELS_H

#include "tree/kernel.h"

/* The word with which the preprocessor's input begins, before it includes the kernel file. */
#define FILE_BEGINS "pith_file_begins_"

/* `preprocessed` came through <pith/kernel/survey.h>. `signed_wraps` is what -fwrapv says. */
kernel_file parse_kernels(const char *path, const char *preprocessed, bool signed_wraps);

#endif
