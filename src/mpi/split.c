/* Splitting a rank's rows into interior and boundary, and numbering the columns of each. */
#include "mpi/host_rows.h"
#include "mpi/matrix.h"

#include <stdlib.h>

typedef struct {
    const pith_mpi_rows *given;
    const pith_mpi_partition_info *rows, *cols;

    bool *on_boundary;
    pith_index interior_first, interior_end, boundary_rows, boundary_entries;
    pith_index *keys, key_count; /* of the boundary's columns, in ascending order */
} splitting;

static void splitting_drop(splitting *s)
{
    free(s->on_boundary);
    free(s->keys);
}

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
    if (given->type < PITH_F32 || given->type > PITH_CF64)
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
    PITH_TRY(PITH_ALLOCATE(s->on_boundary, s->rows->count));
    for (pith_index i = 0; i < s->rows->count; ++i) {
        for (pith_index k = offsets[i]; k < offsets[i + 1]; ++k) {
            const pith_index column = column_at(s, k);
            if (column < 0 || column >= s->cols->rows)
                return pith_refuse("%s: row %ld has the column %ld, outside [0, %ld)", call,
                                   s->rows->first + i, column, s->cols->rows);
            s->on_boundary[i] |= !is_own(s, column);
        }
        if (s->on_boundary[i]) {
            s->boundary_rows += 1;
            s->boundary_entries += offsets[i + 1] - offsets[i];
        } else {
            s->interior_first = s->interior_end > 0 ? s->interior_first : i;
            s->interior_end = i + 1;
        }
    }
    return PITH_OK;
}

/* ---- The boundary's columns ---- */

/* The rank's own columns sort last, which is the order in which a halo delivers them. */
static pith_index key_of(const splitting *s, pith_index column)
{
    return is_own(s, column) ? s->cols->rows + column : column;
}

static void list_keys(const splitting *s, pith_index *keys)
{
    const int64_t *offsets = s->given->offsets;
    for (pith_index i = 0; i < s->rows->count; ++i)
        for (pith_index k = offsets[i]; s->on_boundary[i] && k < offsets[i + 1]; ++k)
            *keys++ = key_of(s, column_at(s, k));
}

static pith_status keep_distinct(const char *call, splitting *s, pith_index *sorted)
{
    for (pith_index k = 0; k < s->boundary_entries; ++k)
        if (k == 0 || sorted[k] != sorted[s->key_count - 1])
            sorted[s->key_count++] = sorted[k];
    if (s->key_count > INT32_MAX)
        return pith_refuse("%s: a rank's rows may reach at most %d columns", call, INT32_MAX);
    PITH_TRY(PITH_ALLOCATE(s->keys, s->key_count));
    memcpy(s->keys, sorted, (size_t)s->key_count * sizeof *sorted);
    return PITH_OK;
}

/* The sort has a device of its own, so that its work space goes with it. */
static pith_status number_columns(const char *call, splitting *s)
{
    pith_device *sorter = NULL;
    PITH_SCOPED(pith_view) *keys = NULL;
    PITH_TRY(pith_host_array("columns", PITH_I64, s->boundary_entries, &keys));
    list_keys(s, pith_data_of(keys));
    PITH_TRY(pith_device_open("serial", &sorter));
    const pith_status sorted = pith_sort(pith_device_queue(sorter), keys);
    pith_device_close(sorter);
    return sorted ? sorted : keep_distinct(call, s, pith_data_of(keys));
}

static pith_index boundary_column(const splitting *s, pith_index column)
{
    const pith_index key = key_of(s, column);
    pith_index low = 0;
    for (pith_index left = s->key_count; left > 1; left -= left / 2)
        low += s->keys[low + left / 2] <= key ? left / 2 : 0;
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
    PITH_SCOPED(pith_host_rows) host = {0};
    PITH_TRY(pith_host_rows_create(rows, s->given->offsets[s->rows->count] - s->boundary_entries,
                                   s->given->type, &host));
    for (pith_index row = 0; row < rows; ++row)
        copy_row(s, s->interior_first + row, false, &host, row);
    m->interior_first = s->interior_first;
    return pith_host_rows_deliver(queue, &host, s->cols->count, &m->interior);
}

static pith_status make_boundary(pith_queue *queue, const splitting *s, pith_mpi_matrix *m)
{
    pith_device *device = pith_queue_device(queue);
    const pith_type type = s->given->type;
    PITH_SCOPED(pith_host_rows) host = {0};
    PITH_TRY(pith_host_rows_create(s->boundary_rows, s->boundary_entries, type, &host));
    PITH_TRY(pith_host_array("boundary rows", PITH_I32, s->boundary_rows, &m->boundary_rows));
    int32_t *listed = pith_data_of(m->boundary_rows);
    for (pith_index i = 0, row = 0; row < s->boundary_rows; ++i) {
        if (s->on_boundary[i]) {
            listed[row] = (int32_t)i;
            copy_row(s, i, true, &host, row++);
        }
    }
    PITH_TRY(pith_host_rows_deliver(queue, &host, s->key_count, &m->boundary));
    PITH_TRY(pith_move_to(device, &m->boundary_rows));
    PITH_TRY(pith_view_create(device, "boundary's x", type, PITH_SHAPE(s->key_count), &m->boundary_x));
    return pith_view_create(device, "boundary's y", type, PITH_SHAPE(s->boundary_rows), &m->boundary_y);
}

pith_status pith_mpi_split(const char *call, pith_queue *queue, const pith_mpi_rows *rows, pith_mpi_matrix *m)
{
    PITH_SCOPED(splitting)
    s = {.given = rows, .rows = &m->info.row_partition->info, .cols = &m->info.column_partition->info};
    PITH_TRY(check_arrays(call, &s));
    PITH_TRY(classify_rows(call, &s));
    PITH_TRY(number_columns(call, &s));
    PITH_TRY(make_boundary(queue, &s, m));
    PITH_TRY(make_interior(queue, &s, m));
    for (pith_index k = 0; k < s.key_count; ++k)
        s.keys[k] %= s.cols->rows;
    m->boundary_columns = PITH_KEEP(s.keys);
    return PITH_OK;
}
