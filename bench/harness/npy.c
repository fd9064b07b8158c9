#include "harness/npy.h"

#include "harness/memory.h"

/* Fills a view whose layout is the file's. */
static outcome read_data(FILE *stream, const pith_npy_header *h, pith_view *view)
{
    const pith_view_info *info = pith_view_describe(view);
    void *data;
    PITH_TRY(outcome_of(pith_view_host_pointer(view, &data)));
    if (info->count &&
        fread(data, (size_t)pith_type_size(info->type), (size_t)info->count, stream) != (size_t)info->count)
        return ferror(stream) ? REFUSAL("%s", strerror(errno)) : REFUSAL("truncated in its data");
    pith_npy_order_bytes(h, info->type, info->count, data);
    return DONE;
}

outcome npy_read(FILE *stream, int64_t size, const char *label, pith_type type, pith_view **view)
{
    *view = NULL;
    pith_npy_header h;
    if (pith_npy_read_header(stream, size, label, type, &h))
        return REFUSAL("%s", pith_error_message());
    PITH_TRY(require_bytes(pith_host(), (double)(size - h.bytes) * (h.is_column_major ? 2 : 1)));

    PITH_SCOPED(pith_view) *rows = NULL;
    PITH_SCOPED(pith_view) *columns = NULL;
    const pith_view_options column_major = {.layout = PITH_COLUMN_MAJOR};
    PITH_TRY(outcome_of_input(pith_view_create(pith_host(), label, type, h.shape, &rows)));
    if (h.is_column_major)
        PITH_TRY(outcome_of_input(
            pith_view_create_with(pith_host(), label, type, h.shape, &column_major, &columns)));
    PITH_TRY(read_data(stream, &h, columns ? columns : rows));
    if (columns)
        PITH_TRY(outcome_of(pith_deep_copy(rows, columns)));
    *view = PITH_KEEP(rows);
    return DONE;
}

void npy_write(FILE *stream, pith_type type, pith_shape shape, const void *data)
{
    size_t count = 1;
    for (int axis = 0; axis < shape.rank; axis++)
        count *= (size_t)shape.extent[axis];
    pith_npy_write_header(stream, type, shape);
    if (count)
        fwrite(data, (size_t)pith_type_size(type), count, stream);
}
