/* Products that are added and subtracted in turn, in the forms that tempt a compiler to fuse them. */
#include <pith/kernel.h>

#define PITH_GENERIC_FILE "interleaved_generic.h"
#define PITH_GENERIC_TYPES PITH_WITH_REALS
#include <pith/generic.h>
