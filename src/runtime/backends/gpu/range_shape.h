#ifndef PITH_BACKENDS_GPU_RANGE_SHAPE_H
#define PITH_BACKENDS_GPU_RANGE_SHAPE_H

#include "runtime/backends/gpu/driver.h"

/* Chooses the blocks, tiles and gangs of a range without reducers. `threads` is a power of two, the most that
 * a block may have. Everything is rounded to powers of two, so that ranges of many sizes share a few
 * variants. */
void pith_shape_range(const pith_device *device, const pith_launch *launch, pith_index threads,
                      pith_variant *variant);

#endif
