/* Writing a Matrix Market file. The threads each turn a piece of the entries into text, and the pieces are
 * then written in order. */
#include "sparse/io/write.h"

#include "algorithms/operands.h"
#include "runtime/core/fenv.h"
#include "runtime/core/integers.h"
#include "runtime/core/signals.h"
#include "runtime/core/status.h"
#include "runtime/core/tasks.h"
#include "sparse/io/decimal.h"
#include "sparse/io/values.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { PIECES = 64, PIECE_ENTRIES = 2048, PIECE_BYTES = PIECE_ENTRIES * 4 * PITH_DECIMAL_MAX_WRITTEN };

typedef struct {
    pith_index rows, cols, entries;
    const int64_t *offsets; /* NULL for a vector */
    const int32_t *columns;
    bool pattern;
    pith_values values;

    pith_index first; /* the entry that the pieces start from */
    char *text;
    size_t bytes[PIECES];
} writing;

static pith_index row_of(const writing *w, pith_index entry)
{
    pith_index low = 0, high = w->rows - 1;
    while (low < high) {
        const pith_index middle = (low + high) / 2;
        if (w->offsets[middle + 1] > entry)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static char *then_space(char *at)
{
    *at = ' ';
    return at + 1;
}

static void format_piece(void *context, pith_index piece)
{
    writing *w = context;
    const pith_index first = w->first + piece * PIECE_ENTRIES,
                     end = pith_smaller(first + PIECE_ENTRIES, w->entries);
    char *const text = w->text + piece * PIECE_BYTES, *at = text;
    for (pith_index k = first, row = w->offsets ? row_of(w, first) : 0; k < end; ++k) {
        if (w->offsets) {
            while (w->offsets[row + 1] <= k)
                ++row;
            at = then_space(pith_decimal_write_whole(at, (uint64_t)row + 1));
            at = then_space(pith_decimal_write_whole(at, (uint64_t)w->columns[k] + 1));
        }
        if (!w->pattern)
            at = then_space(pith_decimal_write(at, pith_value_get(w->values, k).re, w->values.single));
        if (w->values.complex)
            at = then_space(pith_decimal_write(at, pith_value_get(w->values, k).im, w->values.single));
        at[-1] = '\n';
    }
    w->bytes[piece] = (size_t)(at - text);
}

static bool write_header(const writing *w, FILE *stream)
{
    const char *field = w->pattern ? "pattern" : w->values.complex ? "complex" : "real";
    char *at = w->text + sprintf(w->text, "%%%%MatrixMarket matrix %s %s general\n%ld %ld",
                                 w->offsets ? "coordinate" : "array", field, w->rows, w->cols);
    at += w->offsets ? sprintf(at, " %ld\n", w->entries) : sprintf(at, "\n");
    return pith_write_text(stream, w->text, (size_t)(at - w->text));
}

static bool write_lines(writing *w, FILE *stream, bool with_header, int threads)
{
    if (with_header && !write_header(w, stream))
        return false;
    for (; w->first < w->entries; w->first += (pith_index)PIECES * PIECE_ENTRIES) {
        const pith_index pieces = pith_smaller(PIECES, pith_ceil_div(w->entries - w->first, PIECE_ENTRIES));
        pith_run_tasks(threads, pieces, format_piece, w);
        for (pith_index k = 0; k < pieces; ++k)
            if (!pith_write_text(stream, w->text + k * PIECE_BYTES, w->bytes[k]))
                return false;
    }
    return true;
}

/* Any of the three views may be NULL. */
static pith_status write_file(pith_queue *queue, FILE *stream, const pith_matrix_info *source,
                              bool with_header)
{
    PITH_DEFAULT_FENV;
    PITH_SCOPED(pith_view) *offsets = pith_view_retain(source->offsets);
    PITH_SCOPED(pith_view) *columns = pith_view_retain(source->columns);
    PITH_SCOPED(pith_view) *values = pith_view_retain(source->values);
    PITH_HEAP char *text = NULL;
    PITH_TRY(PITH_ALLOCATE(text, pith_smaller(PIECES, source->entries / PIECE_ENTRIES + 1) * PIECE_BYTES));
    PITH_TRY(pith_decimal_prepare());
    PITH_TRY(pith_queue_fence(queue));
    PITH_TRY(pith_move_to(pith_host(), &offsets));
    PITH_TRY(pith_move_to(pith_host(), &columns));
    PITH_TRY(pith_move_to(pith_host(), &values));
    writing w = {source->rows, source->cols, source->entries, .pattern = !values, .text = text};
    if (offsets) {
        w.offsets = pith_data_of(offsets);
        w.columns = pith_data_of(columns);
    }
    if (values)
        w.values = pith_values_of(values);
    if (!write_lines(&w, stream, with_header, pith_task_threads(pith_queue_device(queue))))
        return pith_fail(pith_file_status(errno), "cannot write the Matrix Market file: %s", strerror(errno));
    return PITH_OK;
}

pith_status pith_matrix_market_write(pith_queue *queue, FILE *stream, const pith_matrix *matrix)
{
    if (!queue || !stream || !matrix)
        return pith_refuse_null(!queue ? "queue" : !stream ? "stream" : "matrix");
    PITH_TRY(pith_check_recordable(__func__, queue));
    return write_file(queue, stream, pith_matrix_describe(matrix), true);
}

pith_status pith_write_vector_part(pith_queue *queue, FILE *stream, pith_view *part, pith_index rows,
                                   bool is_first)
{
    const pith_matrix_info column = {.rows = rows, .cols = 1, .entries = part->info.count, .values = part};
    return write_file(queue, stream, &column, is_first);
}

pith_status pith_matrix_market_write_vector(pith_queue *queue, FILE *stream, pith_view *vector)
{
    if (!queue || !stream || !vector)
        return pith_refuse_null(!queue ? "queue" : !stream ? "stream" : "vector");
    PITH_TRY(pith_check_array(__func__, queue, "vector", vector, PITH_SCALAR_TYPES));
    return pith_write_vector_part(queue, stream, vector, vector->info.count, true);
}
