/* Any bytes are refused with a cause, or give an array no larger than they are that survives being written
 * and read. */
#include "fuzz.h"
#include "harness/npy.h"

#include <string.h>

static outcome read_bytes(const void *data, size_t size, pith_type type, pith_view **view)
{
    FILE *stream = fmemopen((void *)data, size, "r");
    require(stream);
    const outcome status = npy_read(stream, (int64_t)size, "fuzzed", type, view);
    fclose(stream);
    require(status ? status == REFUSED && !*view && *last_cause() : *view != NULL);
    return status;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const pith_type types[] = {PITH_U8, PITH_I16, PITH_F32, PITH_F64};
    for (size_t k = 0; k < sizeof types / sizeof *types; ++k) {
        pith_view *view, *again = NULL;
        if (read_bytes(data, size, types[k], &view))
            continue;
        const pith_view_info *info = pith_view_describe(view);
        const size_t bytes = (size_t)(info->count * pith_type_size(info->type));
        char *written;
        size_t length;
        FILE *stream = open_memstream(&written, &length);
        npy_write(stream, info->type, info->shape, data_of(view));
        fclose(stream);
        require(bytes < size && !read_bytes(written, length, info->type, &again));
        require(pith_view_describe(again)->count == info->count &&
                !memcmp(data_of(view), data_of(again), bytes));
        free(written);
        pith_view_release(view);
        pith_view_release(again);
    }
    return 0;
}
