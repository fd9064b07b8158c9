/* Parameters, generated and given inputs, and the .npy format. No kernel of a workload runs here. */
#include "harness/elements.h"
#include "harness/npy.h"
#include "harness/parameters.h"
#include "harness/shapes.h"
#include "workloads/fixture.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

/* ---- Generated inputs ---- */

static void generate_on_other_threads(problem *p)
{
    problem twin = *p;
    omp_set_num_threads(1);
    assert_done(complete(p));
    omp_set_num_threads(3);
    assert_done(complete(&twin));
    FOR_ARRAYS(k, p, INPUT)
        assert_memory_equal(p->arrays[k].before.data, twin.arrays[k].before.data,
                            (size_t)array_bytes(&p->arrays[k]));
    problem_release(&twin);
}

static void test_generation_ignores_the_thread_count(void **state)
{
    (void)state;
    for_each_variant(generate_on_other_threads);
}

static void check_presets(problem *p)
{
    for (preset size = SMALL; size < PRESETS; size++) {
        problem sized = problem_of(p->workload, size);
        json_t *values = parameters_json(&sized);
        assert_done(set_parameters_from_json(&sized, values));
        assert_done(problem_settle(&sized));
        json_decref(values);
    }
}

static void test_presets_are_in_range(void **state)
{
    (void)state;
    for_each_variant(check_presets);
}

/* The values must stay in `span`, nearly fill it, and have about the given mean. */
static void assert_distribution(const char *workload_name, const char *name, interval span, double mean)
{
    problem p = small_problem(workload_name, "");
    assert_done(complete(&p));
    const array *a = &p.arrays[array_place(&p, name, INPUT)];
    double least = INFINITY;
    double most = -INFINITY;
    double sum = 0;
    for (pith_index i = 0; i < array_count(a); i++) {
        double value = number_at(a->spec->type, a->before.data, i);
        assert_true(interval_holds(span, value));
        least = fmin(least, value);
        most = fmax(most, value);
        sum += value;
    }
    double width = span.high - span.low;
    assert_true(most - least > 0.995 * width);
    assert_true(fabs(sum / (double)array_count(a) - mean) < 0.02 * width);
    problem_release(&p);
}

static void test_generated_inputs_have_their_distributions(void **state)
{
    (void)state;
    assert_distribution("stream", "b", (interval){REAL, -1, 1}, 0);
    assert_distribution("softmax", "x", (interval){WHOLE, 0, 12}, 6);
    assert_distribution("stencil1d", "x", (interval){WHOLE, -1000, 1000}, 0);
    assert_distribution("michalewicz", "x", (interval){REAL, 0, 4}, 2);
    assert_distribution("wordcount", "text", (interval){WHOLE, ' ', 'z'}, 92.3);
    assert_distribution("damage", "bonds", (interval){WHOLE, -1, 99}, 24.25);
    assert_distribution("adam", "v", (interval){REAL, 0, 1}, 0.4375);

    problem p = small_problem("stream", "");
    assert_done(complete(&p));
    assert_memory_not_equal(input(&p, "b"), input(&p, "c"), sizeof(double));
    problem_release(&p);
}

/* ---- Given inputs ---- */

static void expect_refusal(problem p, const char *name, pith_index columns, const double *values,
                           pith_index count, const char *cause)
{
    give(&p, name, columns, values, count);
    assert_outcome(complete(&p), REFUSED, cause);
    problem_release(&p);
}

static void test_invalid_contents_are_named(void **state)
{
    (void)state;
    expect_refusal(small_problem("stream", ""), "c", 0, NUMBERS(1, NAN),
                   "given: c[1] is nan, but must be a finite");
    expect_refusal(small_problem("softmax", ""), "x", 2, NUMBERS(1, 2, -INFINITY, 4), "x[1, 0] is -inf");
    expect_refusal(small_problem("norm2", ""), "x", 0, NUMBERS(3e38, 3e38), "the norm of x");
    expect_refusal(small_problem("stencil1d", "radius=1"), "x", 0, NUMBERS(0, 715827883), "to 715827882");
    expect_refusal(small_problem("michalewicz", ""), "x", 1, NUMBERS(4, 4.5), "x[1, 0] is 4.5");
    expect_refusal(small_problem("projectile", ""), "launch", 5, NUMBERS(181, 1, 1, 1, 1), "launch[0, 0]");
    expect_refusal(small_problem("projectile", ""), "launch", 5, NUMBERS(1, 1e-4, 1, 1, 1),
                   "be 0 or a number");
    expect_refusal(small_problem("haversine", ""), "pairs", 4, NUMBERS(0, 0, 91, 0), "pairs[0, 2]");
    expect_refusal(small_problem("damage", "n=2 slots=1"), "family", 0, NUMBERS(1, 0), "family[1] is 0");
    expect_refusal(small_problem("adam", ""), "v", 0, NUMBERS(-1), "v[0] is -1");
}

static void test_wrong_shapes_are_named(void **state)
{
    (void)state;
    expect_refusal(small_problem("stream", "n=3"), "b", 0, NUMBERS(1, 2),
                   "(2), but must have shape (n) = (3)");
    expect_refusal(small_problem("softmax", ""), "x", 0, NUMBERS(1, 2), "must have shape (rows, cols)");
    expect_refusal(small_problem("haversine", ""), "pairs", 3, NUMBERS(1, 2, 3), "(n, 4) = (1, 4)");
    expect_refusal(small_problem("stencil1d", ""), "x", 0, NUMBERS(1, 2, 3), "(n + radius) = (8)");
    expect_refusal(small_problem("damage", ""), "family", 0, NUMBERS(1), "(ceil(n / slots)) = (100)");
    expect_refusal(small_problem("norm2", ""), "x", 0, NULL, 0, "parameter n must be a whole number from 1");
}

/* ---- .npy files ---- */

typedef struct npy_file {
    char bytes[512];
    size_t size;
} npy_file;

static npy_file npy_of(int version, const char *header, const void *data, size_t data_size)
{
    npy_file file = {PITH_NPY_MAGIC, version == 1 ? 10 : 12};
    file.bytes[6] = (char)version;
    file.bytes[8] = (char)strlen(header);
    file.size += (size_t)snprintf(file.bytes + file.size, sizeof file.bytes - file.size, "%s", header);
    memcpy(file.bytes + file.size, data, data_size);
    file.size += data_size;
    return file;
}

static outcome read_i16(npy_file file, pith_view **view)
{
    FILE *stream = fmemopen(file.bytes, file.size, "rb");
    assert_non_null(stream);
    outcome status = npy_read(stream, (int64_t)file.size, "x", PITH_I16, view);
    fclose(stream);
    return status;
}

static const int16_t matrix[2][3] = {{1, 2, 3}, {4, 5, 0x0106}};
static const char little_rows[] = "\1\0\2\0\3\0\4\0\5\0\6\1";
static const char plain_header[] = "{'descr': '<i2', 'fortran_order': False, 'shape': (2, 3), }\n";

static void assert_reads_as_matrix(int version, const char *header, const char *data)
{
    pith_view *view = NULL;
    void *elements = NULL;
    assert_done(read_i16(npy_of(version, header, data, sizeof matrix), &view));
    assert_string_equal(shape_phrase(pith_view_describe(view)->shape).text, "(2, 3)");
    assert_ok(pith_view_host_pointer(view, &elements));
    assert_memory_equal(elements, matrix, sizeof matrix);
    pith_view_release(view);
}

static void test_every_form_of_npy_gives_the_same_array(void **state)
{
    (void)state;
    for (int version = 1; version <= 3; version++)
        assert_reads_as_matrix(version, plain_header, little_rows);
    assert_reads_as_matrix(1, "{\"shape\":(2L,3L,),\"fortran_order\":False,\"descr\":\"<i2\"}", little_rows);
    assert_reads_as_matrix(1, "{'descr': '<i2', 'fortran_order': True, 'shape': (2, 3)}",
                           "\1\0\4\0\2\0\5\0\3\0\6\1");
    assert_reads_as_matrix(1, "{'descr': '>i2', 'fortran_order': False, 'shape': (2, 3)}",
                           "\0\1\0\2\0\3\0\4\0\5\1\6");
    assert_reads_as_matrix(2, "{'descr': '>i2', 'fortran_order': True, 'shape': (2, 3)}",
                           "\0\1\0\4\0\2\0\5\0\3\1\6");
}

static void test_a_bad_npy_header_is_named(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"'<u2'", "(2, 3)", "has dtype '<u2', but x must be i16"},
        {"'|O'", "(2, 3)", "has dtype '|O'"},
        {"''", "(2, 3)", "has dtype ''"},
        {"[('a', '<i2')]", "(2, 3)", "'descr' is not that of a plain array"},
        {"'<i2'", "(2, -3)", "'shape'"},
        {"'<i2'", "(1, 1, 1, 1, 1, 1, 6)", "up to 6 axes"},
        {"'<i2'", "(99999999999999999999,)", "'shape'"},
        {"'<i2'", "()", "at least one axis"},
        {"'<i2'", "(4294967296, 4294967296)", "truncated"},
        {"'<i2'", "(5,)", "too long"},
        {"'<i2'", "(6,) 'more'", "malformed"},
    };
    pith_view *view = NULL;
    for (size_t k = 0; k < COUNT(cases); k++) {
        phrase header = {0};
        append(&header, "{'descr': %s, 'fortran_order': False, 'shape': %s}", cases[k][0], cases[k][1]);
        assert_outcome(read_i16(npy_of(1, header.text, little_rows, sizeof matrix), &view), REFUSED,
                       cases[k][2]);
        assert_null(view);
    }
    assert_outcome(read_i16(npy_of(4, plain_header, little_rows, sizeof matrix), &view), REFUSED,
                   "version 4.0");
}

static void test_npy_cut_anywhere_is_refused(void **state)
{
    (void)state;
    npy_file file = npy_of(2, plain_header, little_rows, sizeof matrix);
    pith_view *view = NULL;
    while (--file.size)
        assert_outcome(read_i16(file, &view), REFUSED, file.size < 6 ? "not a .npy file" : "truncated");
}

static void test_npy_is_written_as_numpy_writes_it(void **state)
{
    (void)state;
    char *bytes = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&bytes, &size);
    npy_write(stream, PITH_I16, PITH_SHAPE(6), matrix);
    fclose(stream);
    phrase header = {0};
    append(&header, "%-117s\n", "{'descr': '<i2', 'fortran_order': False, 'shape': (6,), }");
    npy_file expected = npy_of(1, header.text, little_rows, sizeof matrix);
    assert_int_equal(size, expected.size);
    assert_memory_equal(bytes, expected.bytes, size);
    free(bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_generation_ignores_the_thread_count),
        cmocka_unit_test(test_presets_are_in_range),
        cmocka_unit_test(test_generated_inputs_have_their_distributions),
        cmocka_unit_test(test_invalid_contents_are_named),
        cmocka_unit_test(test_wrong_shapes_are_named),
        cmocka_unit_test(test_every_form_of_npy_gives_the_same_array),
        cmocka_unit_test(test_a_bad_npy_header_is_named),
        cmocka_unit_test(test_npy_cut_anywhere_is_refused),
        cmocka_unit_test(test_npy_is_written_as_numpy_writes_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
