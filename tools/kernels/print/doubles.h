/* Which declarations need double precision. An OpenCL device may lack it, and its compiler then rejects even
 * an overload that nothing calls. */
#ifndef PITH_TOOLS_KERNELS_DOUBLES_H
#define PITH_TOOLS_KERNELS_DOUBLES_H

#include "base/declarations.h"

/* For each declaration of `unit` that is needed and needs double precision, a token that is the reason, in
 * the user's own code if it can be; else NULL. */
const token **find_doubles(declarations unit);

#endif
