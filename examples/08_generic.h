#include <pith/kernel.h>

#define PITH_GENERIC_FILE "08_generic_body.h"
#define PITH_GENERIC_TYPES (PITH_WITH_F32 | PITH_WITH_CF64)
#include <pith/generic.h>
