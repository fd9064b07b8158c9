/* The text that a GPU compiles for one kernel: of a preprocessed unit, only what its entry points reach. */
#ifndef PITH_TOOLS_KERNELS_PRINT_DEVICE_TEXT_H
#define PITH_TOOLS_KERNELS_PRINT_DEVICE_TEXT_H

#include "base/declarations.h"
#include "print/printer.h"

/* With `may_lack_doubles`, the text says where it needs them, and leaves out what needs them in vain. */
char *device_text(declarations unit, const char *entry, const print_options *options, bool may_lack_doubles);

#endif
