/* Chooses how a GPU cuts up a range without reducers, from what the build step has found about its kernel. */
#ifndef PITH_BACKENDS_GPU_RANGE_SHAPE_H
#define PITH_BACKENDS_GPU_RANGE_SHAPE_H

#include "runtime/backends/gpu/driver.h"

/* What is chosen for each launch, and so needs no new variant. */
typedef struct pith_tiling {
    pith_index tile[3], skipped; /* as in pith_box_ */
} pith_tiling;

/* Fills in the variant's shape, for blocks of at most `most_threads`. */
pith_tiling pith_shape_range(const pith_device *device, const pith_launch *launch, pith_index most_threads,
                             pith_variant *variant);

#endif
