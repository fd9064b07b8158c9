/* Transposing, sorting, merging and permuting, against plain references and against each other. */
#include "matrices.h"

static const pith_type types[] = {PITH_F64, 0, PITH_F32, PITH_CF32, PITH_CF64};

static pith_matrix *transposed(const pith_matrix *matrix)
{
    pith_matrix *transpose;
    assert_ok(pith_matrix_transpose(test_queue, matrix, &transpose));
    return test_keep_matrix(transpose);
}

static void assert_rearrangements(test_matrix a, pith_type type)
{
    pith_matrix *matrix = test_upload(a, type), *merged;
    const test_matrix sorted = test_sorted(a);
    const pith_matrix *transpose = transposed(matrix);
    assert_matrix(transpose, type, test_sorted(test_flipped(a)));
    assert_matrix(transposed(transpose), type, sorted);

    assert_ok(pith_matrix_merge_duplicates(test_queue, matrix, &merged));
    assert_matrix(test_keep_matrix(merged), type, test_merged(a));
    assert_matrix(transposed(merged), type, test_merged(test_flipped(a)));
    assert_matrix(matrix, type, a);

    assert_ok(pith_matrix_sort_rows(test_queue, matrix));
    assert_matrix(matrix, type, sorted);
}

static void random_matrices(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < (test_is_quick() ? 15 : 5); ++seed)
        assert_rearrangements(test_any_sample(seed, false), types[seed % COUNT(types)]);
}

static void rows_of_every_length(void **state)
{
    (void)state;
    const int lengths[] = {767, 512, 0, 0, 513, 1, 2, 511, 2000, 0, 31, 32, 33, 512, 512};
    for (size_t k = 0; k < COUNT(types); ++k)
        assert_rearrangements(test_sample(COUNT(lengths), 1024, lengths, COUNT(lengths), k), types[k]);
}

static void the_widest_matrix_is_sorted(void **state)
{
    (void)state;
    const test_matrix a = test_sample(4, INT32_MAX, (int[]){600, 9}, 2, 1);
    a.entry[3].column = a.entry[601].column = a.entry[604].column = INT32_MAX - 1;
    pith_matrix *matrix = test_upload(a, PITH_F64);
    assert_ok(pith_matrix_sort_rows(test_queue, matrix));
    assert_matrix(matrix, PITH_F64, test_sorted(a));
}

static void empty_shapes(void **state)
{
    (void)state;
    const test_matrix shapes[] = {{0, 0, 0, NULL}, {0, 5, 0, NULL}, {5, 0, 0, NULL}, {2048, 1024, 0, NULL}};
    for (size_t k = 0; k < COUNT(shapes); ++k)
        assert_rearrangements(shapes[k], PITH_F64);
    pith_matrix *permuted;
    assert_ok(pith_matrix_permute(test_queue, test_upload(shapes[0], 0),
                                  test_view(PITH_I32, PITH_SHAPE(0), NULL), &permuted));
    assert_matrix(test_keep_matrix(permuted), 0, shapes[0]);
}

/* Enough for seven threads to share: a band, whose parts meet few columns; a matrix too sparse for each to
 * have counters; and more than one batch of long rows. */
static void large_matrices(void **state)
{
    (void)state;
    if (!test_is_quick())
        skip();
    pith_queue *const usual = test_queue;
    pith_device *crowd = NULL;
    if (test_backend_is("openmp")) {
        assert_ok(pith_device_open_with("openmp", &(pith_device_options){.threads = 7}, &crowd));
        test_queue = pith_device_queue(crowd);
    }
    assert_rearrangements(test_download(test_generate(PITH_POISSON_3D, 26, (pith_generator_options){0})),
                          PITH_F64);
    assert_rearrangements(test_sample(30000, 40000, (int[]){3, 0, 9}, 3, 1), PITH_F64);
    const test_matrix long_rows = test_sample(300, 90000, (int[]){4000, 5, 2000}, 3, 2);
    pith_matrix *matrix = test_upload(long_rows, PITH_F64);
    assert_ok(pith_matrix_sort_rows(test_queue, matrix));
    assert_matrix(matrix, PITH_F64, test_sorted(long_rows));
    test_queue = usual;
    pith_device_close(crowd);
}

/* A band with unequal values; then with one entry that spoils its symmetry, its order, or repeats another. */
static void symmetric_patterns_and_near_misses(void **state)
{
    (void)state;
    const int32_t changes[] = {0, 0, 0, 0, 0, 7, -4, -1};
    for (size_t k = 0; k < COUNT(changes); ++k) {
        const test_matrix a = test_download(test_generate(PITH_POISSON_2D, 21, (pith_generator_options){0}));
        for (pith_index e = 0; e < a.count; ++e)
            a.entry[e].value = PITH_COMPLEX((double)e, 1);
        test_entry *diagonal = a.entry;
        while (diagonal->row != 101 || diagonal->column != 101)
            ++diagonal;
        diagonal->column += changes[k];
        const pith_type type = types[k % COUNT(types)];
        assert_matrix(transposed(test_upload(a, type)), type, test_sorted(test_flipped(a)));
    }
}

/* Its steps nest their workspaces. */
static void a_repeated_transpose_allocates_only_its_result(void **state)
{
    (void)state;
    const pith_matrix *matrix = test_upload(test_sample(300, 200, (int[]){3, 0, 9}, 3, 1), PITH_F64);
    pith_device_usage usage[2];
    for (int k = 0; k < 2; ++k) {
        transposed(matrix);
        assert_ok(pith_device_get_usage(test_device, &usage[k]));
    }
    assert_int_equal(usage[1].allocations, usage[0].allocations + 3);
}

static void permuting_and_back(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < COUNT(types); ++seed) {
        const test_matrix a = test_any_sample(100 + seed, true), original = test_sorted(a);
        const int32_t *p = test_permutation(a.rows, seed);
        pith_view *permutation = test_view(PITH_I32, PITH_SHAPE(a.rows), p);
        pith_matrix *there, *back;
        assert_ok(pith_matrix_permute(test_queue, test_upload(a, types[seed]), permutation, &there));
        assert_ok(pith_matrix_unpermute(test_queue, test_keep_matrix(there), permutation, &back));
        assert_matrix(test_keep_matrix(back), types[seed], original);
        for (test_entry *entry = a.entry; entry < a.entry + a.count; ++entry)
            *entry = (test_entry){p[entry->row], p[entry->column], entry->value};
        assert_matrix(there, types[seed], test_sorted(a));
    }
}

static void refuse_permutation(pith_index cols, pith_index count, const int32_t *p, const char *cause)
{
    pith_matrix *permuted;
    assert_fails(PITH_ERROR_ARGUMENT,
                 pith_matrix_permute(test_queue, test_upload(test_sample(3, cols, (int[]){2}, 1, 1), 0),
                                     test_view(PITH_I32, PITH_SHAPE(count), p), &permuted),
                 cause);
    assert_null(permuted);
}

static void bad_permutations_are_refused(void **state)
{
    (void)state;
    refuse_permutation(3, 3, (int32_t[]){1, 0, 0}, "permutation[1] is repeated");
    refuse_permutation(3, 3, (int32_t[]){1, 3, 0}, "permutation[1] is 3");
    refuse_permutation(3, 2, (int32_t[]){1, 0}, "must have 3 elements");
    refuse_permutation(4, 3, (int32_t[]){1, 2, 0}, "3 x 4, not square");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_matrices),
        cmocka_unit_test(rows_of_every_length),
        cmocka_unit_test(the_widest_matrix_is_sorted),
        cmocka_unit_test(empty_shapes),
        cmocka_unit_test(large_matrices),
        cmocka_unit_test(symmetric_patterns_and_near_misses),
        cmocka_unit_test(a_repeated_transpose_allocates_only_its_result),
        cmocka_unit_test(permuting_and_back),
        cmocka_unit_test(bad_permutations_are_refused),
    };
    return test_run_with_matrices(tests, COUNT(tests));
}
