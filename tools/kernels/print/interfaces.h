/* A file's launchers, as other languages need to know them. */
#ifndef PITH_TOOLS_KERNELS_PRINT_INTERFACES_H
#define PITH_TOOLS_KERNELS_PRINT_INTERFACES_H

#include "tree/kernel.h"

/* docs/python.md describes it. */
char *json_interface(const kernel_file *file);

/* A module of that name, with a type for each struct that a launcher takes or gives. */
char *fortran_interface(const kernel_file *file, const char *module);

#endif
