/* The passes over a kernel's tree, each in the file of its name. analyse.c lists them in order. */
#ifndef PITH_TOOLS_KERNELS_ANALYSE_PASSES_H
#define PITH_TOOLS_KERNELS_ANALYSE_PASSES_H

#include "analyse/accesses.h"

/* Rejects a type that kernels lack, a table that is too large, and a body that is still a loop. */
void check_subset(kernel *of);

/* Turns each addition to a SCATTER view into an intrinsic that counts as an atomic, and rejects other uses.
 */
void find_scatters(kernel *of);

/* For PITH_FUSE_PRODUCTS: makes each sum or difference of a product a call of fma. */
void fuse_products(kernel *of);

/* Sets `is_changed` of each variable. One that is not keeps its value, even if a helper gets its address. */
void find_changes(kernel *of);

/* Rejects a read of an OUT view that no write can have come before. */
void check_outputs(kernel *of);

/* Rejects two iterations that are sure to collide, and lists those that do in a long enough range. */
void check_races(kernel *of);

/* Rejects a custom reduction whose join is seen not to commute. */
void check_commutes(kernel *of);

/* Fills in what the library is told about the kernel and its parameters. */
void find_traits(kernel *of);

/* Fills in the `record` of each view. */
void find_records(kernel *of);

#endif
