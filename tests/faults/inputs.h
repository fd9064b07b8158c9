/* What scenarios work on. Each lives until the pass ends. */
#ifndef PITH_TESTS_FAULTS_INPUTS_H
#define PITH_TESTS_FAULTS_INPUTS_H

#include "sweep.h"

/* Watched vectors on the device: of zeros, of f64 draws from [0, 1), and of i32 (k * step) % modulus. */
pith_view *zero_vector(pith_type type, pith_index count);
pith_view *random_vector(pith_index count, unsigned short seed);
pith_view *index_vector(pith_index count, int step, int modulus);

typedef struct file_in_memory {
    FILE *stream;
    char path[48];
} file_in_memory;

file_in_memory open_in_memory(void);
file_in_memory gzipped(file_in_memory plain);

#endif
