#include "files.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

static FILE *file;

FILE *new_file(void)
{
    if (file)
        fclose(file);
    file = fdopen(memfd_create("matrix", 0), "w+");
    assert_non_null(file);
    return file;
}

const char *file_path(void)
{
    static char path[32];
    assert_int_equal(fflush(file), 0);
    snprintf(path, sizeof path, "/proc/self/fd/%d", fileno(file));
    return path;
}

const char *file_of(const char *text)
{
    fputs(text, new_file());
    return file_path();
}

const char *gzipped_file_of(const char *text)
{
    gzFile packed = gzdopen(dup(fileno(new_file())), "wb1");
    assert_int_equal(gzputs(packed, text), strlen(text));
    assert_int_equal(gzclose(packed), Z_OK);
    return file_path();
}

static long file_bytes(void)
{
    assert_int_equal(fflush(file), 0);
    return lseek(fileno(file), 0, SEEK_END);
}

const char *cut_file(long bytes)
{
    assert_int_equal(ftruncate(fileno(file), bytes < 0 ? file_bytes() + bytes : bytes), 0);
    return file_path();
}

char *file_text(void)
{
    const long bytes = file_bytes();
    char *text = test_zeros(bytes + 1, 1);
    assert_int_equal(pread(fileno(file), text, (size_t)bytes, 0), bytes);
    return text;
}

pith_matrix *read_matrix(const char *path, const pith_matrix_market_options *options)
{
    pith_matrix *matrix;
    assert_ok(pith_matrix_market_read(test_queue, path, options, &matrix));
    return matrix;
}

void assert_same_matrix(pith_matrix *actual, const pith_matrix *expected)
{
    const pith_matrix_info *a = pith_matrix_describe(actual), *e = pith_matrix_describe(expected);
    assert_int_equal(a->rows, e->rows);
    assert_int_equal(a->cols, e->cols);
    assert_int_equal(a->entries, e->entries);
    assert_int_equal(a->type, e->type);
    assert_memory_equal(test_read(a->offsets), test_read(e->offsets),
                        (size_t)(a->rows + 1) * sizeof(int64_t));
    assert_memory_equal(test_read(a->columns), test_read(e->columns), (size_t)a->entries * sizeof(int32_t));
    assert_memory_equal(test_read(a->values), test_read(e->values),
                        (size_t)(a->entries * pith_type_size(a->type)));
    pith_matrix_release(actual);
}
