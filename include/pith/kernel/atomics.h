/* Atomic accesses to a view or to scratch. An update returns the old value. None orders other memory. */
#ifndef PITH_KERNEL_ATOMICS_H
#define PITH_KERNEL_ATOMICS_H

#define pith_atomic_load(at) PITH_SELECT_(pith_atomic_load, PITH_ATOMICS_, *(at))(at)
#define pith_atomic_store(at, value) PITH_UPDATE_(pith_atomic_store, PITH_ATOMICS_, at, value)

#define pith_atomic_add(at, value) PITH_UPDATE_(pith_atomic_add, PITH_ATOMICS_, at, value)
#define pith_atomic_min(at, value) PITH_UPDATE_(pith_atomic_min, PITH_ATOMICS_, at, value)
#define pith_atomic_max(at, value) PITH_UPDATE_(pith_atomic_max, PITH_ATOMICS_, at, value)
#define pith_atomic_and(at, value) PITH_UPDATE_(pith_atomic_and, PITH_WORDS_, at, value)
#define pith_atomic_or(at, value) PITH_UPDATE_(pith_atomic_or, PITH_WORDS_, at, value)
#define pith_atomic_xor(at, value) PITH_UPDATE_(pith_atomic_xor, PITH_WORDS_, at, value)
#define pith_atomic_exchange(at, value) PITH_UPDATE_(pith_atomic_exchange, PITH_ATOMICS_, at, value)

/* Stores `value` if *at has the bits of `expected`. */
#define pith_atomic_compare_exchange(at, expected, value) \
    PITH_UPDATE_(pith_atomic_compare_exchange, PITH_ATOMICS_, at, expected, value)

#define PITH_UPDATE_(name, types, at, ...) PITH_SELECT_(name, types, *(at))(at, __VA_ARGS__)
#define PITH_ATOMICS_(f) PITH_WORDS_(f) PITH_REALS_(f)
#define PITH_WITH_ATOMICS_ (PITH_WITH_I32 | PITH_WITH_U32 | PITH_WITH_I64 | PITH_WITH_U64 | PITH_WITH_REALS)

/* OpenCL needs a function for each address space. */
#ifdef PITH_TARGET_OPENCL_
#define PITH_SPACE_ PITH_SCRATCH
#define PITH_PTX_SPACE_ "shared"
#define PITH_GENERIC_FILE "pith/kernel/atomics_generic.h"
#define PITH_GENERIC_TYPES PITH_WITH_ATOMICS_
#include <pith/generic.h>
#undef PITH_SPACE_
#undef PITH_PTX_SPACE_
#define PITH_SPACE_ PITH_GLOBAL
#define PITH_PTX_SPACE_ "global"
#else
#define PITH_SPACE_
#endif

#define PITH_GENERIC_FILE "pith/kernel/atomics_generic.h"
#define PITH_GENERIC_TYPES PITH_WITH_ATOMICS_
#include <pith/generic.h>

#endif
