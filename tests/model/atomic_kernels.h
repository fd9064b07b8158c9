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

PITH_FOR(add_terms, i, (IN, float, terms), (INOUT, float, sums))
{
    pith_atomic_add(&sums[i % 4], terms[i % 4]);
}

/* A plain access on each side of an atomic one, which a compiler must not move past it. */
PITH_FOR(plain_and_atomic, i, (INOUT, float, x, ALIASED), (INOUT, float, same, ALIASED), (OUT, float, seen))
{
    x[i] = 1;
    const float loaded = pith_atomic_load(&same[i]);
    x[i] = 2;
    pith_atomic_store(&same[i], 30);
    seen[i] = loaded + x[i];
}
