/* Lays out a launch's arguments as the entry points in detail/gpu_kernel.h declare them. */
#ifndef PITH_BACKENDS_GPU_PACKING_H
#define PITH_BACKENDS_GPU_PACKING_H

#include "runtime/backends/gpu/driver.h"
#include "runtime/core/types.h"

#include <pith/detail/grid.h>

/* CUDA's limit on all of a kernel's arguments. */
enum { PITH_PACKED_BYTES = 4096 };

/* The fields that begin the packed struct, for each pattern. A kernel has only as many as it uses. */
typedef union pith_packed {
    struct {
        pith_box_ box;
        pith_tree_ tree;
        union {
            pith_digits_ digits;
            pith_leads_ leads;
        };
    } range;
    struct {
        pith_league_ league;
        pith_tree_ tree;
    } teams;
    _Alignas(PITH_ALIGNMENT) char bytes[PITH_PACKED_BYTES];
} pith_packed;

/* Fills in what follows those fields, and the call's buffers. */
pith_status pith_pack_arguments(const pith_gpu_queue *state, const pith_launch *launch, pith_packed *packed,
                                pith_call *call);

/* Fills in the values of the FIXED arguments and of the sizes. */
void pith_fix_arguments(const pith_launch *launch, pith_variant *variant);

#endif
