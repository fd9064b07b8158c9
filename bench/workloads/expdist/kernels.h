#include <pith/kernel.h>

PITH_FUSE_PRODUCTS;

/* Only this many terms are summed in the working precision. */
enum { BLOCK_POINTS = 128 };

#define PITH_GENERIC_FILE "expdist_blocks.h"
#define PITH_GENERIC_TYPES PITH_WITH_REALS
#include <pith/generic.h>
