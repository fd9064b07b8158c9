/* Pith computes in the default floating-point environment: rounding to nearest, subnormal numbers kept, and
 * no traps. The caller's, flags included, is put back afterwards. */
#ifndef PITH_CORE_FENV_H
#define PITH_CORE_FENV_H

#include "runtime/core/status.h"

#include <fenv.h>
#include <stdbool.h>

typedef struct pith_fenv {
    bool was_default; /* so only `flags` is kept, which is far quicker */
    unsigned flags;
    fenv_t whole;
} pith_fenv;

PITH_INTERNAL void pith_fenv_enter(pith_fenv *saved);
PITH_INTERNAL void pith_fenv_leave(const pith_fenv *saved);

/* For the rest of the block. It opens whatever launches, calls a driver, or computes with reals. */
#define PITH_DEFAULT_FENV                                             \
    __attribute__((cleanup(pith_fenv_leave))) pith_fenv callers_fenv; \
    pith_fenv_enter(&callers_fenv)

#endif
