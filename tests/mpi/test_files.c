/* Matrix Market files on several ranks, against what one process makes of them. */
#include "ranks.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

enum { ROWS = 4100, ENTRIES = 3000 };

typedef struct {
    const char *kind;    /* the banner's last three words */
    const char *newline; /* by default \n */
    pith_index rows, cols, entries;
    pith_index surplus;        /* entries beyond those declared */
    pith_index bad_entries[2]; /* counted from 1 */
    int comment_bytes;         /* after every hundredth entry */
    bool gzipped, both_triangles, unfinished;
} recipe;

static char path[32];

static void write_entry(gzFile file, const recipe *r, pith_index k, const double *draws)
{
    /* Few positions, so that they repeat across shares. */
    pith_index row = (pith_index)((draws[0] + 1) * 20) * (r->rows - 1) / 39;
    pith_index column = (pith_index)((draws[1] + 1) * 20) * (r->cols - 1) / 39;
    if (!strstr(r->kind, "general") && !r->both_triangles && column >= row)
        column = row > 0 ? column % row : row++;
    if (strstr(r->kind, "coordinate"))
        gzprintf(file, "%ld %ld ", row + 1, column + 1);
    if (k + 1 == r->bad_entries[0] || k + 1 == r->bad_entries[1])
        gzprintf(file, "oops%ld", k);
    else if (!strstr(r->kind, "pattern"))
        gzprintf(file, strstr(r->kind, "complex") ? "%.17g %.3f" : "%.17g", draws[2], draws[0]);
}

static void write_text(gzFile file, const recipe *r)
{
    const char *newline = r->newline ? r->newline : "\n";
    const double *draws = test_random(3 * (r->entries + labs(r->surplus)), 7);
    char *comment = test_zeros(r->comment_bytes + 1, 1);
    memset(comment, '%', (size_t)r->comment_bytes);
    gzprintf(file, "%%%%MatrixMarket matrix %s%s%ld %ld", r->kind, newline, r->rows, r->cols);
    if (strstr(r->kind, "coordinate"))
        gzprintf(file, " %ld", r->entries);
    for (pith_index k = 0; k < r->entries + r->surplus; ++k) {
        gzputs(file, newline);
        if (k % 100 == 50) {
            gzputs(file, comment);
            gzputs(file, newline);
        }
        write_entry(file, r, k, draws + 3 * k);
    }
    gzputs(file, r->unfinished ? "" : newline);
}

static void create_file(recipe r)
{
    if (test_rank == 0) {
        strcpy(path, "/tmp/pith-mpi-XXXXXX"); /* NOLINT(clang-analyzer-security.insecureAPI.strcpy) */
        gzFile file = gzdopen(mkstemp(path), r.gzipped ? "wb1" : "wbT");
        assert_non_null(file);
        write_text(file, &r);
        assert_int_equal(gzclose(file), Z_OK);
    }
    MPI_Bcast(path, sizeof path, MPI_CHAR, 0, WORLD);
}

static void remove_file(void)
{
    MPI_Barrier(WORLD);
    assert_true(test_rank > 0 || unlink(path) == 0);
}

/* Requires the same matrix or the same message, and returns the status. */
static pith_status compare_reading(pith_index max_bytes)
{
    pith_matrix_market_header alone_header, header;
    pith_matrix *whole;
    pith_mpi_matrix *distributed;
    char message[1024];
    const pith_status alone = pith_matrix_market_read(
        test_queue, path, &(pith_matrix_market_options){.header = &alone_header}, &whole);
    snprintf(message, sizeof message, "%s", alone ? pith_error_message() : "");
    const pith_matrix_market_options options = {.max_bytes = max_bytes, .header = &header};
    assert_fails(
        alone,
        pith_mpi_matrix_market_read(test_queue, WORLD, test_rank == 0 ? path : NULL, &options, &distributed),
        message);
    remove_file();
    if (alone) {
        assert_string_equal(pith_error_message(), message);
        assert_null(distributed);
        return alone;
    }
    assert_same_matrix(keep_matrix(distributed), keep_whole(whole));
    assert_string_equal(header.symmetry, alone_header.symmetry);
    assert_int_equal(header.entries, alone_header.entries);

    bool hermitian;
    assert_ok(pith_mpi_matrix_is_hermitian(test_queue, distributed, &hermitian));
    assert_int_equal(hermitian,
                     !strcmp(header.symmetry, strcmp(header.field, "complex") ? "symmetric" : "hermitian"));
    return PITH_OK;
}

/* So little memory that a share has 16 KiB at most, and a file takes several rounds. */
enum { TIGHT = 256 << 10 };

static void every_kind_of_file_reads_as_it_does_alone(void **state)
{
    (void)state;
    const recipe recipes[] = {
        {"coordinate real general", "\n", ROWS, ROWS, .entries = ENTRIES},
        {"coordinate real general", "\r\n", ROWS, 1500, ENTRIES, .comment_bytes = 20000, .unfinished = true},
        {"coordinate real symmetric", "\r", ROWS, ROWS, .entries = ENTRIES},
        {"coordinate real skew-symmetric", "\n", ROWS, ROWS, ENTRIES, .gzipped = true},
        {"coordinate complex hermitian", "\n\n", ROWS, ROWS, .entries = ENTRIES / 2},
        {"coordinate complex symmetric", "\n", 50, 50, .entries = 2},
        {"coordinate pattern symmetric", "\n", ROWS, ROWS, .entries = ENTRIES},
        {"coordinate real general", "\n", 3, 2, 0, .unfinished = true},
        {"array real general", "\n", 1100, 3, .entries = 3300},
        {"array real symmetric", "\n", 40, 40, .entries = 820},
    };
    for (size_t k = 0; k < COUNT(recipes); ++k) {
        create_file(recipes[k]);
        assert_ok(compare_reading(k % 2 ? 0 : TIGHT));
    }
}

static void a_fault_is_reported_at_its_line(void **state)
{
    (void)state;
    const struct {
        recipe file;
        const char *cause;
    } cases[] = {
        {{"coordinate real general", .bad_entries = {2999}}, "line 3031: 'oops2998' is not a number"},
        {{"coordinate real general", .bad_entries = {1700, 2900}}, "line 1719: 'oops1699'"},
        {{"coordinate real general", .bad_entries = {3000}, .gzipped = true}, "line 3032: 'oops2999'"},
        {{"coordinate real general", .surplus = 900}, "line 3033: more entries than the 3000"},
        {{"coordinate real general", .surplus = -1}, "the file ends after 2999 of the 3000"},
        {{"coordinate real symmetric", .both_triangles = true}, "lists one triangle"},
        {{.kind = "coordinate rael general"}, "line 1: the field must be"},
    };
    for (size_t k = 0; k < COUNT(cases); ++k) {
        recipe r = cases[k].file;
        r.rows = r.cols = ROWS;
        r.entries = ENTRIES;
        create_file(r);
        assert_all_fail(PITH_ERROR_FILE, compare_reading(k % 2 ? 0 : TIGHT), cases[k].cause);
    }
    pith_mpi_matrix *a;
    assert_all_fail(PITH_ERROR_FILE, pith_mpi_matrix_market_read(test_queue, WORLD, path, NULL, &a),
                    "cannot read");

    create_file((recipe){"coordinate real general", "\n", 1L << 30, 1, .entries = 1});
    const pith_matrix_market_options tight = {.max_bytes = TIGHT};
    assert_all_fail(PITH_ERROR_MEMORY, pith_mpi_matrix_market_read(test_queue, WORLD, path, &tight, &a),
                    "MiB");
    remove_file();
}

/* Rank 0 inflates, and deals out blocks of 4 MiB. */
static void long_files_reach_every_rank(void **state)
{
    (void)state;
    if (!pith_device_describe(test_device)->host_memory)
        skip();
    recipe r = {"coordinate real general", "\n",           ROWS, ROWS, ENTRIES,
                .comment_bytes = 450000,   .gzipped = true};
    create_file(r);
    assert_ok(compare_reading(0));
    create_file(r);
    assert_true(test_rank > 0 || truncate(path, 60000) == 0);
    MPI_Barrier(WORLD);
    assert_all_fail(PITH_ERROR_FILE, compare_reading(0), "the gzip data is cut short");
    create_file((recipe){"coordinate real general", "\n", 9, 9, 60, .comment_bytes = 5 << 20});
    assert_all_fail(PITH_ERROR_FILE, compare_reading(TIGHT), "line 53: the line is longer");
}

static void vectors_are_read_and_written_as_they_are_alone(void **state)
{
    (void)state;
    const recipe recipes[] = {{"array real general", "\n", ROWS, 1, .entries = ROWS},
                              {"coordinate complex general", "\n", 1, ROWS, 500, .gzipped = true},
                              {"array real general", "\n", 2, 1, .entries = 2}};
    for (size_t k = 0; k < COUNT(recipes); ++k) {
        pith_mpi_partition *p;
        pith_view *part, *whole;
        create_file(recipes[k]);
        assert_ok(pith_mpi_matrix_market_read_vector(test_queue, WORLD, path, NULL, &p, &part));
        assert_ok(pith_matrix_market_read_vector(test_queue, path, NULL, &whole));
        remove_file();
        assert_equal_views(test_keep(part), own_rows(p, test_keep(whole)));

        char *texts[2];
        size_t bytes[2];
        FILE *together = open_memstream(&texts[0], &bytes[0]), *alone = open_memstream(&texts[1], &bytes[1]);
        assert_ok(pith_mpi_matrix_market_write_vector(test_queue, p, test_rank == 0 ? together : NULL, part));
        assert_ok(pith_matrix_market_write_vector(test_queue, alone, whole));
        fclose(together);
        fclose(alone);
        assert_true(strcmp(texts[0], test_rank == 0 ? texts[1] : "") == 0);

        /* Room for all but the last rank's last line. */
        FILE *cramped = fmemopen(texts[1], bytes[1] - 5, "w");
        assert_all_fail(PITH_ERROR_FILE, pith_mpi_matrix_market_write_vector(test_queue, p, cramped, part),
                        "cannot write");
        fclose(cramped);
        free(texts[0]);
        free(texts[1]);
        pith_mpi_partition_release(p);
    }
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(every_kind_of_file_reads_as_it_does_alone),
    cmocka_unit_test(a_fault_is_reported_at_its_line),
    cmocka_unit_test(long_files_reach_every_rank),
    cmocka_unit_test(vectors_are_read_and_written_as_they_are_alone),
};
const test_group file_tests = {tests, COUNT(tests)};
