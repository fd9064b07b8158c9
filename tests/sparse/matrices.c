#include "matrices.h"

#include <stdlib.h>

static pith_matrix *kept[1024];
static size_t kept_count;

int test_run_with_matrices(const struct CMUnitTest *tests, size_t count)
{
    const int status = test_run_on_device(tests, count);
    while (kept_count > 0)
        pith_matrix_release(kept[--kept_count]);
    return status;
}

pith_matrix *test_keep_matrix(pith_matrix *matrix)
{
    assert_true(kept_count < sizeof kept / sizeof(pith_matrix *));
    return kept[kept_count++] = matrix;
}

bool test_is_quick(void)
{
    return !test_backend_is("check");
}

int32_t test_draw(uint64_t *seed, pith_index limit)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (int32_t)((*seed >> 32) * (uint64_t)limit >> 32);
}

int32_t *test_permutation(pith_index count, uint64_t seed)
{
    int32_t *permutation = test_zeros(count, sizeof *permutation);
    for (int32_t i = 0; i < count; ++i) {
        const int32_t j = test_draw(&seed, i + 1);
        permutation[i] = permutation[j];
        permutation[j] = i;
    }
    return permutation;
}

static test_matrix blank(pith_index rows, pith_index cols, pith_index count)
{
    return (test_matrix){rows, cols, count, test_zeros(count, sizeof(test_entry))};
}

test_matrix test_sample(pith_index rows, pith_index cols, const int *lengths, size_t period, uint64_t seed)
{
    pith_index count = 0;
    for (size_t i = 0; i < (size_t)rows; ++i)
        count += lengths[i % period];
    const test_matrix matrix = blank(rows, cols, count);
    test_entry *entry = matrix.entry;
    for (int32_t i = 0; i < rows; ++i) {
        for (int k = 0; k < lengths[(size_t)i % period]; ++k, ++entry) {
            entry->row = i;
            entry->column = test_draw(&seed, cols);
            entry->value.re = test_draw(&seed, 19) - 9;
            entry->value.im = test_draw(&seed, 19) - 9;
        }
    }
    return matrix;
}

test_matrix test_any_sample(uint64_t seed, bool square)
{
    int lengths[200];
    for (size_t i = 0; i < COUNT(lengths); ++i)
        lengths[i] = 700 / (1 + test_draw(&seed, 300)) - 2;
    const pith_index rows = 1 + test_draw(&seed, 200), cols = square ? rows : 1 + test_draw(&seed, 900);
    return test_sample(rows, cols, lengths, COUNT(lengths), seed);
}

typedef struct {
    int64_t key, position;
} ranking;

static int compare_rankings(const void *left, const void *right)
{
    const ranking *a = left, *b = right;
    const int64_t difference = a->key != b->key ? a->key - b->key : a->position - b->position;
    return (difference > 0) - (difference < 0);
}

test_matrix test_sorted(test_matrix matrix)
{
    ranking *order = test_zeros(matrix.count, sizeof *order);
    for (pith_index k = 0; k < matrix.count; ++k)
        order[k] = (ranking){matrix.entry[k].row * matrix.cols + matrix.entry[k].column, k};
    qsort(order, (size_t)matrix.count, sizeof *order, compare_rankings);
    const test_matrix sorted = blank(matrix.rows, matrix.cols, matrix.count);
    for (pith_index k = 0; k < matrix.count; ++k)
        sorted.entry[k] = matrix.entry[order[k].position];
    return sorted;
}

test_matrix test_merged(test_matrix matrix)
{
    test_matrix merged = test_sorted(matrix);
    merged.count = 0;
    for (pith_index k = 0; k < matrix.count; ++k) {
        const test_entry entry = merged.entry[k];
        test_entry *last = k > 0 ? &merged.entry[merged.count - 1] : NULL;
        if (last && last->row == entry.row && last->column == entry.column)
            last->value = PITH_COMPLEX(last->value.re + entry.value.re, last->value.im + entry.value.im);
        else
            merged.entry[merged.count++] = entry;
    }
    return merged;
}

test_matrix test_flipped(test_matrix matrix)
{
    const test_matrix flipped = blank(matrix.cols, matrix.rows, matrix.count);
    for (pith_index k = 0; k < matrix.count; ++k)
        flipped.entry[k] = (test_entry){matrix.entry[k].column, matrix.entry[k].row, matrix.entry[k].value};
    return flipped;
}

pith_view *test_vector(pith_type type, pith_index count, const pith_cf64 *values)
{
    void *typed = test_zeros(count, sizeof(pith_cf64));
    for (pith_index k = 0; k < count; ++k) {
        if (type == PITH_F32)
            ((float *)typed)[k] = (float)values[k].re;
        else if (type == PITH_F64)
            ((double *)typed)[k] = values[k].re;
        else if (type == PITH_CF32)
            ((pith_cf32 *)typed)[k] = (pith_cf32){(float)values[k].re, (float)values[k].im};
        else
            ((pith_cf64 *)typed)[k] = values[k];
    }
    return test_view(type, PITH_SHAPE(count), typed);
}

pith_cf64 *test_vector_values(pith_view *vector)
{
    const pith_view_info *info = pith_view_describe(vector);
    const void *typed = test_read(vector);
    const float *floats = typed;
    const double *doubles = typed;
    pith_cf64 *values = test_zeros(info->count, sizeof *values);
    for (pith_index k = 0; k < info->count; ++k)
        values[k] = info->type == PITH_F32    ? PITH_REAL(floats[k])
                    : info->type == PITH_F64  ? PITH_REAL(doubles[k])
                    : info->type == PITH_CF32 ? PITH_COMPLEX(floats[2 * k], floats[2 * k + 1])
                                              : PITH_COMPLEX(doubles[2 * k], doubles[2 * k + 1]);
    return values;
}

static pith_view *indices_of(test_matrix matrix, bool rows)
{
    int32_t *indices = test_zeros(matrix.count, sizeof *indices);
    for (pith_index k = 0; k < matrix.count; ++k)
        indices[k] = rows ? matrix.entry[k].row : matrix.entry[k].column;
    return test_view(PITH_I32, PITH_SHAPE(matrix.count), indices);
}

static pith_view *values_of(test_matrix matrix, pith_type type)
{
    pith_cf64 *values = test_zeros(matrix.count, sizeof *values);
    for (pith_index k = 0; k < matrix.count; ++k)
        values[k] = matrix.entry[k].value;
    return type ? test_vector(type, matrix.count, values) : NULL;
}

pith_matrix *test_upload(test_matrix matrix, pith_type type)
{
    int64_t *offsets = test_zeros(matrix.rows + 1, sizeof *offsets);
    for (pith_index k = 0; k < matrix.count; ++k)
        ++offsets[matrix.entry[k].row + 1];
    for (pith_index i = 0; i < matrix.rows; ++i)
        offsets[i + 1] += offsets[i];
    pith_matrix *made;
    assert_ok(pith_matrix_wrap(test_queue, matrix.rows, matrix.cols,
                               test_view(PITH_I64, PITH_SHAPE(matrix.rows + 1), offsets),
                               indices_of(matrix, false), values_of(matrix, type), &made));
    return test_keep_matrix(made);
}

pith_matrix *test_assemble(test_matrix triplets, pith_type type)
{
    pith_matrix *made;
    assert_ok(pith_matrix_from_triplets(test_queue, triplets.rows, triplets.cols, indices_of(triplets, true),
                                        indices_of(triplets, false), values_of(triplets, type), &made));
    return test_keep_matrix(made);
}

pith_matrix *test_generate(pith_generator generator, pith_index size, pith_generator_options options)
{
    pith_matrix *made;
    assert_ok(pith_matrix_generate(test_queue, generator, size, &options, &made));
    return test_keep_matrix(made);
}

test_matrix test_download(const pith_matrix *matrix)
{
    const pith_matrix_info *info = pith_matrix_describe(matrix);
    const int64_t *offsets = test_read(info->offsets);
    const int32_t *columns = test_read(info->columns);
    const pith_cf64 *values = info->values ? test_vector_values(info->values) : NULL;
    assert_int_equal(offsets[0], 0);
    assert_int_equal(offsets[info->rows], info->entries);
    const test_matrix copy = blank(info->rows, info->cols, info->entries);
    for (int32_t i = 0; i < info->rows; ++i) {
        assert_in_range(offsets[i + 1], offsets[i], info->entries);
        for (int64_t k = offsets[i]; k < offsets[i + 1]; ++k)
            copy.entry[k] = (test_entry){i, columns[k], values ? values[k] : PITH_REAL(0)};
    }
    return copy;
}

void assert_matrix(const pith_matrix *matrix, pith_type type, test_matrix expected)
{
    const test_matrix found = test_download(matrix);
    assert_int_equal(pith_matrix_describe(matrix)->type, type);
    assert_int_equal(found.rows, expected.rows);
    assert_int_equal(found.cols, expected.cols);
    assert_int_equal(found.count, expected.count);
    for (pith_index k = 0; k < found.count; ++k) {
        assert_int_equal(found.entry[k].row, expected.entry[k].row);
        assert_int_equal(found.entry[k].column, expected.entry[k].column);
        if (type)
            assert_same(found.entry[k].value.re, expected.entry[k].value.re);
        if (type == PITH_CF32 || type == PITH_CF64)
            assert_same(found.entry[k].value.im, expected.entry[k].value.im);
    }
}
