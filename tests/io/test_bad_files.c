/* A bad Matrix Market file gets its line and the cause. */
#include "files.h"

#include <string.h>

static void assert_refused(pith_status status, const char *path, pith_matrix_market_options options,
                           const char *cause)
{
    pith_matrix *matrix;
    assert_fails(status, pith_matrix_market_read(test_queue, path, &options, &matrix), cause);
    assert_null(matrix);
    assert_null(strchr(pith_error_message(), '\n'));
}

static void assert_bad(const char *path, const char *cause)
{
    assert_refused(PITH_ERROR_FILE, path, (pith_matrix_market_options){.threads = 3}, cause);
}

static void bad_headers_are_explained(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "line 1: the file ends before its banner"},
        {"2 2 1\n1 1 1\n", "line 1: a Matrix Market file starts with a banner"},
        {"\xFF\xFE%", "line 1: the file is UTF-16"},
        {"\xFD\x37zXZ", "line 1: the file is compressed with xz"},
        {"BZh91AY&SY", "line 1: the file is compressed with bzip2"},
        {"(\xB5/\xFD", "line 1: the file is compressed with zstd"},
        {"PK\3\4", "line 1: this is a zip archive"},
        {BANNER "coordinate real\n", "line 1: the banner lacks its symmetry"},
        {BANNER "coordinate reel general\n",
         "line 1: the field must be real, integer, complex or pattern, not 'reel'"},
        {BANNER "coordinate real general x\n", "line 1: unexpected 'x'"},
        {BANNER "array pattern general\n", "line 1: an array cannot be a pattern"},
        {REAL_BANNER "% only\n", "line 3: the file ends before its size line"},
        {REAL_BANNER "2 2\n", "line 2: the size line lacks the number of entries"},
        {REAL_BANNER "2 -2 0\n", "line 2: the number of columns must be"},
        {REAL_BANNER "2147483648 2 0\n", "from 0 to 2147483647, not '2147483648'"},
        {REAL_BANNER "2 2 9223372036854775808\n", "line 2: the number of entries must be"},
        {REAL_BANNER "2 2 4000000000000\n1 1 1\n",
         "line 2: the file is too short for the 4000000000000 entries"},
        {BANNER "array real general\n2147483647 2147483647\n1\n", "line 2: the file is too short"},
        {BANNER "array real general\n1 1 1\n1\n", "line 2: unexpected '1' after the size of an array"},
        {BANNER "coordinate real symmetric\n2 3 0\n", "line 2: a symmetric matrix must be square"}};
    for (size_t k = 0; k < COUNT(cases); ++k)
        assert_bad(file_of(cases[k][0]), cases[k][1]);
}

static void bad_entries_are_explained(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {REAL_BANNER "2 2 2\n1 1 1\n", "line 3: the file ends after 1 of the 2 entries"},
        {REAL_BANNER "2 2 1\n1 1 1\n\n2 2 1\n", "line 5: more entries than the 1 that line 2 declares"},
        {BANNER "array real general\n1 1\n1\n2\n", "line 4: more entries"},
        {REAL_BANNER "2 2 1\n3 1 1\n", "line 3: the row must be a whole number from 1 to 2, not '3'"},
        {REAL_BANNER "2 2 1\n1 0 1\n",
         "line 3: the column must be a whole number from 1 to 2, not '0'; Matrix Market counts from 1"},
        {REAL_BANNER "2 2 1\n18446744073709551617 1 1\n", "line 3: the row must be"},
        {REAL_BANNER "2 2 1\n1 1.5 1\n", "line 3: the column must be"},
        {REAL_BANNER "2 2 1\n1 1", "line 3: the entry lacks its value"},
        {REAL_BANNER "2 2 1\n1 1 1.5e\n", "line 3: '1.5e' is not a number"},
        {REAL_BANNER "2 2 1\n1 1 -\n", "line 3: '-' is not a number"},
        {REAL_BANNER "2 2 1\n1 1 1-2\n", "line 3: '1-2' is not a number"},
        {REAL_BANNER "2 2 1\n1 1 1,5\n", "line 3: '1,5' is not a number; write a point"},
        {REAL_BANNER "2 2 1\n1 1 \xE2\x88\x92"
                     "1\n",
         "line 3: '\\xE2\\x88\\x921' is not a number"},
        {REAL_BANNER "2 2 1\n1 1 1e999\n", "line 3: '1e999' is too large for a double"},
        {REAL_BANNER "2 2 1\n1 1 1 2\n", "line 3: unexpected '2' after an entry of this real file"},
        {BANNER "coordinate complex general\n2 2 1\n1 1 1\n", "line 3: the entry lacks its imaginary part"},
        {BANNER "coordinate integer general\n2 2 1\n1 1 1.5\n", "line 3: '1.5' is not an integer"},
        {BANNER "coordinate real skew-symmetric\n2 2 1\n1 1 1\n", "line 3: the diagonal of a skew-symmetric"},
        {BANNER "coordinate real symmetric\n2 2 2\n2 1 1\n1 2 1\n",
         "line 4: a symmetric file lists one triangle"}};
    for (size_t k = 0; k < COUNT(cases); ++k)
        assert_bad(file_of(cases[k][0]), cases[k][1]);
}

static void the_first_fault_of_a_long_file_is_the_one_reported(void **state)
{
    (void)state;
    enum { ENTRIES = 900000, FIRST_BAD = 800000 };
    FILE *file = new_file();
    fprintf(file, "%s2 2 %d\n", REAL_BANNER, ENTRIES);
    for (int line = 3; line < 3 + ENTRIES; ++line)
        fputs(line < FIRST_BAD ? "1 2 3\n" : "1 2 x\n", file);
    assert_bad(file_path(), "line 800000: 'x' is not a number");
}

static void endless_lines_are_refused(void **state)
{
    (void)state;
    fprintf(new_file(), "%s1 1 1\n1 1 %5000000d\n", REAL_BANNER, 1);
    assert_bad(file_path(), "line 3: the line is longer than 4194303 bytes");
    assert_bad("/dev/zero", "line 1: the line is longer");
}

static void damaged_gzip_is_refused(void **state)
{
    (void)state;
    const char *text = REAL_BANNER "2 2 1\n1 1 1.25\n";
    for (long lost = 1; lost < 50; ++lost) {
        gzipped_file_of(text);
        assert_bad(cut_file(-lost), "the gzip data is cut short");
    }
    FILE *file = fopen(gzipped_file_of(text), "r+");
    fseek(file, -8, SEEK_END);
    fputs("crc!", file);
    fclose(file);
    assert_bad(file_path(), "the gzip data is damaged");
}

static void what_cannot_be_delivered_is_refused(void **state)
{
    (void)state;
    assert_bad("no/such.mtx", "cannot read 'no/such.mtx': No such file");
    assert_bad(".", "Is a directory");
    const char *path = file_of(BANNER "coordinate complex general\n2000000000 2 1\n1 1 1 2\n");
    assert_refused(PITH_ERROR_MEMORY, path, (pith_matrix_market_options){.max_bytes = 1 << 30},
                   "line 2: 2000000000 x 2 with 1 entries needs 15259 MiB");
    assert_refused(PITH_ERROR_ARGUMENT, path, (pith_matrix_market_options){.type = PITH_F64}, "is complex");
    assert_refused(PITH_ERROR_ARGUMENT, path, (pith_matrix_market_options){.type = PITH_I32}, "f32, f64");
    assert_refused(PITH_ERROR_ARGUMENT, path, (pith_matrix_market_options){.threads = -1}, "threads");
    assert_refused(PITH_ERROR_ARGUMENT, NULL, (pith_matrix_market_options){0}, "path is NULL");
    assert_refused(PITH_ERROR_FILE, file_of(REAL_BANNER "1 1 1\n1 1 1e39\n"),
                   (pith_matrix_market_options){.type = PITH_F32}, "too large for a float");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_headers_are_explained),
        cmocka_unit_test(bad_entries_are_explained),
        cmocka_unit_test(the_first_fault_of_a_long_file_is_the_one_reported),
        cmocka_unit_test(endless_lines_are_refused),
        cmocka_unit_test(damaged_gzip_is_refused),
        cmocka_unit_test(what_cannot_be_delivered_is_refused),
    };
    return test_run_on_device(tests, COUNT(tests));
}
