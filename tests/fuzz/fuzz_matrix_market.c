/* Any bytes are refused in one line, or give a matrix with sorted rows that survives being written and read.
 */
#include "fuzz.h"

#include <math.h>
#include <string.h>
#include <sys/mman.h>

static pith_status read_and_close(FILE *file, pith_type type, pith_index max_bytes, pith_matrix **matrix)
{
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", fileno(file));
    require(fflush(file) == 0);
    const pith_matrix_market_options options = {.type = type, .max_bytes = max_bytes};
    const pith_status status =
        pith_matrix_market_read(pith_device_queue(pith_host()), path, &options, matrix);
    fclose(file);
    return status;
}

static FILE *new_file(void)
{
    return fdopen(memfd_create("fuzzed", 0), "w");
}

static void require_equal(const pith_matrix_info *a, const pith_matrix_info *b)
{
    const int64_t *offsets = data_of(a->offsets);
    const int32_t *columns = data_of(a->columns);
    require(a->rows == b->rows && a->cols == b->cols && a->entries == b->entries);
    require(!memcmp(offsets, data_of(b->offsets), (size_t)(a->rows + 1) * sizeof *offsets));
    require(!memcmp(columns, data_of(b->columns), (size_t)a->entries * sizeof *columns));
    for (pith_index row = 0; row < a->rows; ++row)
        for (pith_index k = offsets[row] + 1; k < offsets[row + 1]; ++k)
            require(columns[k - 1] < columns[k]);
    const void *ours = data_of(a->values), *theirs = data_of(b->values);
    for (pith_index k = 0; k < a->entries * (a->type == PITH_F64 ? 1 : 2); ++k) {
        const double x = a->type == PITH_CF32 ? ((const float *)ours)[k] : ((const double *)ours)[k];
        const double y = a->type == PITH_CF32 ? ((const float *)theirs)[k] : ((const double *)theirs)[k];
        require(x == y || (isnan(x) && isnan(y)));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    enum { MAX_BYTES = 1 << 20 };
    pith_matrix *matrix, *again;
    FILE *file = new_file();
    fwrite(data, 1, size, file);
    const pith_status status = read_and_close(file, size % 2 ? PITH_CF32 : 0, MAX_BYTES, &matrix);
    if (status) {
        require(!matrix && (status == PITH_ERROR_FILE || status == PITH_ERROR_MEMORY));
        require(strstr(pith_error_message(), ": line ") && !strchr(pith_error_message(), '\n'));
        return 0;
    }
    file = new_file();
    require(!pith_matrix_market_write(pith_device_queue(pith_host()), file, matrix));
    require(!read_and_close(file, pith_matrix_describe(matrix)->type, PITH_INDEX_MAX, &again));
    require_equal(pith_matrix_describe(matrix), pith_matrix_describe(again));
    pith_matrix_release(matrix);
    pith_matrix_release(again);
    return 0;
}
