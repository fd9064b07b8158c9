/* Has the user's compiler look for the errors that need types, and explains them in the language's terms. */
#ifndef PITH_TOOLS_KERNELS_LINT_H
#define PITH_TOOLS_KERNELS_LINT_H

#include "compiler.h"

/* Exits if the file has an error. Warnings are left to the compile of the unit. */
void lint(const compiler *cc, const kernel_file *file);

#endif
