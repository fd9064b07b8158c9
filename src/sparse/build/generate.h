/* The size of a model matrix, without making it. */
#ifndef PITH_SPARSE_BUILD_GENERATE_H
#define PITH_SPARSE_BUILD_GENERATE_H

#include "runtime/core/status.h"

#include <pith/sparse.h>

/* Refuses the generators and sizes that pith_matrix_generate does. */
pith_status pith_generator_rows(const char *caller, pith_generator generator, pith_index size,
                                pith_index *rows);

#endif
