/* What a kernel's text proves about its cost and about how it reaches its views. A CPU runs it faster for
 * that knowledge, and a launch checks more; what cannot be proved is left false or zero. */
#ifndef PITH_TOOLS_KERNELS_TRAITS_H
#define PITH_TOOLS_KERNELS_TRAITS_H

#include "signature.h"

void find_traits(declarations survey, kernel *of);

#endif
