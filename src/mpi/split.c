/* Splitting a rank's rows into interior and boundary, and numbering the columns of each. */
#include "core/integers.h"
#include "io/entries.h"
#include "io/mirror.h"
#include "io/values.h"
#include "mpi/host_rows.h"
#include "mpi/matrix.h"

#include <stdlib.h>

typedef struct {
    const pith_mpi_rows *given;
    const pith_mpi_partition_info *rows, *cols;

    bool *on_boundary;
    pith_index interior_first, interior_end, boundary_rows, boundary_entries, foreign_entries;

    /* The boundary's columns are other ranks' in ascending order, and then this rank's. */
    pith_index *columns, column_count, foreign_columns;
    int32_t *own_place; /* of each own column that is among them, counted from 1 after the others'; else 0 */
} splitting;

static pith_index column_at(const splitting *s, pith_index k)
{
    return s->given->wide_columns ? s->given->wide_columns[k] : s->given->narrow_columns[k];
}

static bool is_own(const splitting *s, pith_index column)
{
    return column >= s->cols->first && column - s->cols->first < s->cols->count;
}

static pith_status check_arrays(const char *call, const splitting *s)
{
    const pith_mpi_rows *given = s->given;
    if (given->type < 0 || !pith_type_in(given->type, PITH_SCALAR_TYPES))
        return pith_refuse("%s: the values must be of type f32, f64, cf32 or cf64", call);
    if (s->rows->count > INT32_MAX || s->cols->count > INT32_MAX)
        return pith_refuse("%s: a rank may own at most %d rows and columns, not %ld and %ld", call, INT32_MAX,
                           s->rows->count, s->cols->count);
    if (!given->offsets)
        return pith_refuse("%s: offsets is NULL", call);
    if (given->offsets[0] != 0)
        return pith_refuse("%s: offsets[0] is %ld, not 0", call, given->offsets[0]);
    for (pith_index i = 0; i < s->rows->count; ++i)
        if (given->offsets[i + 1] < given->offsets[i])
            return pith_refuse("%s: offsets[%ld] is %ld, less than the one before", call, i + 1,
                               given->offsets[i + 1]);
    if (given->offsets[s->rows->count] > 0 &&
        (!given->values || (!given->wide_columns && !given->narrow_columns)))
        return pith_refuse("%s: %s is NULL", call, given->values ? "columns" : "values");
    return PITH_OK;
}

static pith_status classify_rows(const char *call, splitting *s)
{
    const int64_t *offsets = s->given->offsets;
    if (!(s->on_boundary = calloc((size_t)s->rows->count + 1, sizeof *s->on_boundary)))
        return pith_out_of_memory();
    for (pith_index i = 0; i < s->rows->count; ++i) {
        pith_index foreign = 0;
        for (pith_index k = offsets[i]; k < offsets[i + 1]; ++k) {
            const pith_index column = column_at(s, k);
            if (column < 0 || column >= s->cols->rows)
                return pith_refuse("%s: row %ld has the column %ld, outside [0, %ld)", call,
                                   s->rows->first + i, column, s->cols->rows);
            foreign += !is_own(s, column);
        }
        if (foreign > 0) {
            s->on_boundary[i] = true;
            s->boundary_rows += 1;
            s->boundary_entries += offsets[i + 1] - offsets[i];
            s->foreign_entries += foreign;
        } else {
            s->interior_first = s->interior_end > 0 ? s->interior_first : i;
            s->interior_end = i + 1;
        }
    }
    return PITH_OK;
}

/* ---- The boundary's columns ---- */

/* Lists the column of each foreign entry, and marks the own columns beside them. Returns how many it marked.
 */
static pith_index collect_columns(const splitting *s, pith_index *foreign)
{
    const int64_t *offsets = s->given->offsets;
    pith_index marked = 0;
    for (pith_index i = 0; i < s->rows->count; ++i) {
        for (pith_index k = offsets[i]; s->on_boundary[i] && k < offsets[i + 1]; ++k) {
            const pith_index column = column_at(s, k);
            if (!is_own(s, column)) {
                *foreign++ = column;
            } else if (!s->own_place[column - s->cols->first]) {
                s->own_place[column - s->cols->first] = 1;
                marked += 1;
            }
        }
    }
    return marked;
}

static pith_index drop_repeats(pith_index *sorted, pith_index count)
{
    pith_index kept = 0;
    for (pith_index k = 0; k < count; ++k)
        if (kept == 0 || sorted[k] != sorted[kept - 1])
            sorted[kept++] = sorted[k];
    return kept;
}

static pith_status list_columns(const char *call, splitting *s, pith_index *foreign, pith_index marked)
{
    s->foreign_columns = drop_repeats(foreign, s->foreign_entries);
    s->column_count = s->foreign_columns + marked;
    if (s->column_count > INT32_MAX)
        return pith_refuse("%s: a rank's rows may reach at most %d columns", call, INT32_MAX);
    if (!(s->columns = calloc((size_t)s->column_count + 1, sizeof *s->columns)))
        return pith_out_of_memory();
    memcpy(s->columns, foreign, (size_t)s->foreign_columns * sizeof *foreign);
    for (pith_index c = 0, placed = 0; placed < marked; ++c) {
        if (s->own_place[c]) {
            s->columns[s->foreign_columns + placed] = s->cols->first + c;
            s->own_place[c] = (int32_t)++placed;
        }
    }
    return PITH_OK;
}

static pith_status number_columns(const char *call, splitting *s)
{
    pith_device *sorter = NULL;
    pith_view *foreign = NULL;
    s->own_place = calloc((size_t)s->cols->count + 1, sizeof *s->own_place);
    pith_status status = s->own_place ? pith_host_array("columns", PITH_I64, s->foreign_entries, &foreign)
                                      : pith_out_of_memory();
    const pith_index marked = status ? 0 : collect_columns(s, pith_data_of(foreign));
    /* A device of its own, so that the sort's work space goes with it. */
    if (!status)
        status = pith_device_open("serial", &sorter);
    if (!status)
        status = pith_sort(pith_device_queue(sorter), foreign);
    pith_device_close(sorter);
    if (!status)
        status = list_columns(call, s, pith_data_of(foreign), marked);
    pith_view_release(foreign);
    return status;
}

static pith_index boundary_column(const splitting *s, pith_index column)
{
    if (is_own(s, column))
        return s->foreign_columns + s->own_place[column - s->cols->first] - 1;
    pith_index low = 0;
    for (pith_index left = s->foreign_columns; left > 1; left -= left / 2)
        low += s->columns[low + left / 2] <= column ? left / 2 : 0;
    return low;
}

/* ---- The two matrices ---- */

/* Makes row i of the rank's rows the row `row` of a part, if it belongs there, and otherwise leaves that
 * empty. */
static void copy_row(const splitting *s, pith_index i, bool boundary, const pith_host_rows *to,
                     pith_index row)
{
    const pith_index from = s->given->offsets[i], at = to->offsets[row];
    const pith_index length = s->on_boundary[i] == boundary ? s->given->offsets[i + 1] - from : 0;
    to->offsets[row + 1] = at + length;
    for (pith_index k = 0; k < length; ++k) {
        const pith_index column = column_at(s, from + k);
        to->columns[at + k] = (int32_t)(boundary ? boundary_column(s, column) : column - s->cols->first);
    }
    if (length > 0)
        memcpy(to->values + at * to->value_bytes, (const char *)s->given->values + from * to->value_bytes,
               (size_t)(length * to->value_bytes));
}

static pith_status make_interior(pith_queue *queue, const splitting *s, pith_mpi_matrix *m)
{
    const pith_index rows = s->interior_end - s->interior_first;
    pith_host_rows host = {0};
    pith_status status = pith_host_rows_create(rows, s->given->offsets[s->rows->count] - s->boundary_entries,
                                               s->given->type, &host);
    for (pith_index row = 0; !status && row < rows; ++row)
        copy_row(s, s->interior_first + row, false, &host, row);
    if (!status)
        status = pith_host_rows_deliver(queue, &host, s->cols->count, &m->interior);
    pith_host_rows_release(&host);
    m->interior_first = s->interior_first;
    return status;
}

static pith_status make_boundary(pith_queue *queue, const splitting *s, pith_mpi_matrix *m)
{
    pith_device *device = pith_queue_device(queue);
    const pith_type type = s->given->type;
    pith_host_rows host = {0};
    pith_status status = pith_host_rows_create(s->boundary_rows, s->boundary_entries, type, &host);
    if (!status)
        status = pith_host_array("boundary rows", PITH_I32, s->boundary_rows, &m->boundary_rows);
    int32_t *listed = status ? NULL : pith_data_of(m->boundary_rows);
    for (pith_index i = 0, row = 0; !status && row < s->boundary_rows; ++i) {
        if (s->on_boundary[i]) {
            listed[row] = (int32_t)i;
            copy_row(s, i, true, &host, row++);
        }
    }
    if (!status)
        status = pith_host_rows_deliver(queue, &host, s->column_count, &m->boundary);
    pith_host_rows_release(&host);
    if (!status)
        status = pith_move_to(device, &m->boundary_rows);
    if (!status)
        status = pith_view_create(device, "boundary's x", type, PITH_SHAPE(s->column_count), &m->boundary_x);
    if (!status)
        status = pith_view_create(device, "boundary's y", type, PITH_SHAPE(s->boundary_rows), &m->boundary_y);
    return status;
}

pith_status pith_mpi_split(const char *call, pith_queue *queue, const pith_mpi_rows *rows, pith_mpi_matrix *m)
{
    splitting s = {
        .given = rows, .rows = &m->info.row_partition->info, .cols = &m->info.column_partition->info};
    pith_status status = check_arrays(call, &s);
    if (!status)
        status = classify_rows(call, &s);
    if (!status)
        status = number_columns(call, &s);
    if (!status)
        status = make_boundary(queue, &s, m);
    if (!status)
        status = make_interior(queue, &s, m);
    m->boundary_columns = s.columns;
    free(s.on_boundary);
    free(s.own_place);
    return status;
}
