#include <pith/kernel.h>

/* The cells that the kernels update. */
enum {
    ADDED,
    LEAST,
    MOST,
    EXCHANGED,
    TAKEN_OUT,
    CLAIMED,
    WINNERS,
    STORED,
    ANDED,
    ORED,
    XORED,
    FROM_SCRATCH,
    CELLS
};

#define PITH_GENERIC_FILE "atomic_generic.h"
#define PITH_GENERIC_TYPES (PITH_WITH_I32 | PITH_WITH_U32 | PITH_WITH_I64 | PITH_WITH_U64 | PITH_WITH_REALS)
#include <pith/generic.h>
