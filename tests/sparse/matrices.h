/* Matrices on the host, as inputs and plain references. What these return lives until the tests end. */
#ifndef PITH_TESTS_MATRICES_H
#define PITH_TESTS_MATRICES_H

#include "support.h"

typedef struct {
    int32_t row, column;
    pith_cf64 value;
} test_entry;

/* Entries in any order; those of a matrix that is uploaded or downloaded go row by row. */
typedef struct {
    pith_index rows, cols, count;
    test_entry *entry;
} test_matrix;

/* As test_run_on_device, but also releases the matrices that were kept. */
int test_run_with_matrices(const struct CMUnitTest *tests, size_t count);
pith_matrix *test_keep_matrix(pith_matrix *matrix);

/* Whether the device is quick enough for inputs that are there to reach several threads. */
bool test_is_quick(void);

/* Uniform on [0, limit). */
int32_t test_draw(uint64_t *seed, pith_index limit);
int32_t *test_permutation(pith_index count, uint64_t seed);

/* Row i has lengths[i % period] entries, unsorted and with repeats. Their values are small integers, whose
 * sums and products are exact in every type. */
test_matrix test_sample(pith_index rows, pith_index cols, const int *lengths, size_t period, uint64_t seed);

/* A random shape, with row lengths that follow a power law. */
test_matrix test_any_sample(uint64_t seed, bool square);

/* Copies: sorted stably by row and column; that, with repeats summed; and with rows and columns exchanged. */
test_matrix test_sorted(test_matrix matrix);
test_matrix test_merged(test_matrix matrix);
test_matrix test_flipped(test_matrix matrix);

/* A real type drops the imaginary parts. */
pith_view *test_vector(pith_type type, pith_index count, const pith_cf64 *values);
pith_cf64 *test_vector_values(pith_view *vector);

/* `type` may be 0. */
pith_matrix *test_upload(test_matrix matrix, pith_type type);
pith_matrix *test_assemble(test_matrix triplets, pith_type type);
test_matrix test_download(const pith_matrix *matrix);
pith_matrix *test_generate(pith_generator generator, pith_index size, pith_generator_options options);

/* The same entries in the same order, and the same values as far as the type holds them. */
void assert_matrix(const pith_matrix *matrix, pith_type type, test_matrix expected);

#endif
