#include "harness/npy.h"

#include "harness/memory.h"
#include "support/text.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAGIC_LENGTH = sizeof NPY_MAGIC - 1,
    MAX_HEADER = 65535, /* NumPy itself refuses more than 10000 by default */
    MAX_WORD = 32,
    DATA_ALIGNMENT = 64
};

static const char native_order = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? '>' : '<';

typedef struct header {
    char dtype[MAX_WORD]; /* "<f4" */
    bool fortran_order;
    pith_shape shape;
} header;

/* "f4": the first letter of Pith's name for the type, and its size. */
static phrase dtype_of(pith_type type)
{
    return phrase_of("%c%" PRId64, pith_type_name(type)[0], pith_type_size(type));
}

/* ---- The header, a Python dictionary. Each take_ function moves past what it recognises. ---- */

static bool take(const char **at, const char *token)
{
    *at += strspn(*at, " \t\r\n");
    if (strncmp(*at, token, strlen(token)) != 0)
        return false;
    *at += strlen(token);
    return true;
}

static bool take_string(const char **at, char word[MAX_WORD])
{
    if (!take(at, "'") && !take(at, "\""))
        return false;
    const char *end = strchr(*at, (*at)[-1]);
    if (!end || end - *at >= MAX_WORD)
        return false;
    snprintf(word, MAX_WORD, "%.*s", (int)(end - *at), *at);
    *at = end + 1;
    return true;
}

static bool take_bool(const char **at, bool *value)
{
    *value = take(at, "True");
    return *value || take(at, "False");
}

static bool take_shape(const char **at, pith_shape *shape)
{
    if (!take(at, "("))
        return false;
    for (shape->rank = 0; !take(at, ")");) {
        char *end;
        errno = 0;
        pith_index extent = strtoll(*at, &end, 10);
        if (end == *at || errno || extent < 0 || shape->rank == PITH_MAX_RANK)
            return false;
        shape->extent[shape->rank++] = extent;
        *at = end + (*end == 'L'); /* Python 2 marks long integers */
        if (!take(at, ","))
            return take(at, ")");
    }
    return true;
}

static outcome parse_header(const char *at, header *h)
{
    bool has_dtype = false;
    bool has_order = false;
    bool has_shape = false;
    char key[MAX_WORD];
    for (bool more = take(&at, "{"); more && take_string(&at, key) && take(&at, ":"); more = take(&at, ",")) {
        bool understood = false;
        if (!strcmp(key, "descr"))
            understood = has_dtype = take_string(&at, h->dtype);
        else if (!strcmp(key, "fortran_order"))
            understood = has_order = take_bool(&at, &h->fortran_order);
        else if (!strcmp(key, "shape"))
            understood = has_shape = take_shape(&at, &h->shape);
        if (!understood)
            return REFUSAL("the header's '%s' is not that of a plain array of up to %d axes", key,
                           PITH_MAX_RANK);
    }
    if (!take(&at, "}") || !has_dtype || !has_order || !has_shape)
        return REFUSAL("the header is malformed: it must give descr, fortran_order and shape");
    return DONE;
}

static outcome read_exactly(FILE *stream, void *data, size_t size, const char *part)
{
    if (!size || fread(data, 1, size, stream) == size)
        return DONE;
    return ferror(stream) ? REFUSAL("%s", strerror(errno)) : REFUSAL("truncated in its %s", part);
}

static outcome read_header(FILE *stream, header *h)
{
    char magic[MAGIC_LENGTH];
    if (fread(magic, 1, sizeof magic, stream) != sizeof magic || memcmp(magic, NPY_MAGIC, sizeof magic) != 0)
        return REFUSAL("not a .npy file; write one with numpy.save");
    uint8_t version[2];
    PITH_TRY(read_exactly(stream, version, sizeof version, "header"));
    if (version[0] < 1 || version[0] > 3 || version[1] != 0)
        return REFUSAL("unknown .npy version %d.%d; 1.0, 2.0 and 3.0 are read", version[0], version[1]);

    uint8_t field[4] = {0};
    PITH_TRY(read_exactly(stream, field, version[0] == 1 ? 2 : 4, "header"));
    if (field[2] || field[3])
        return REFUSAL("the header is longer than %d bytes", MAX_HEADER);
    char text[MAX_HEADER + 1] = {0};
    PITH_TRY(read_exactly(stream, text, field[0] + (size_t)256 * field[1], "header"));
    return parse_header(text, h);
}

/* ---- The data ---- */

static outcome require_match(const header *h, const char *label, pith_type type, int64_t data_size)
{
    bool has_order = h->dtype[0] && strchr("<>|=", h->dtype[0]);
    if (strcmp(h->dtype + has_order, dtype_of(type).text) != 0)
        return REFUSAL("has dtype '%s', but %s must be %s; convert it with astype('%s')", h->dtype, label,
                       pith_type_name(type), dtype_of(type).text);
    if (h->shape.rank == 0)
        return REFUSAL("has shape (), but %s must have at least one axis", label);
    double needed = (double)pith_type_size(type);
    for (int axis = 0; axis < h->shape.rank; axis++)
        needed *= (double)h->shape.extent[axis];
    if (needed == (double)data_size)
        return DONE;
    return REFUSAL("%s: shape %s takes %.0f bytes, but %" PRId64 " follow the header",
                   needed > (double)data_size ? "truncated" : "too long", shape_phrase(h->shape).text, needed,
                   data_size);
}

static void swap_bytes(uint8_t *data, int64_t size, pith_index width)
{
#pragma omp parallel for
    for (int64_t element = 0; element < size; element += width) {
        for (pith_index low = element, high = element + width - 1; low < high; low++, high--) {
            uint8_t kept = data[low];
            data[low] = data[high];
            data[high] = kept;
        }
    }
}

/* Fills a view whose layout is the file's. */
static outcome read_data(FILE *stream, const header *h, int64_t size, pith_view *view)
{
    void *data;
    PITH_TRY(outcome_of(pith_view_host_pointer(view, &data)));
    PITH_TRY(read_exactly(stream, data, (size_t)size, "data"));
    if (h->dtype[0] == (native_order == '<' ? '>' : '<'))
        swap_bytes(data, size, pith_type_size(pith_view_describe(view)->type));
    return DONE;
}

outcome npy_read(FILE *stream, int64_t size, const char *label, pith_type type, pith_view **view)
{
    *view = NULL;
    header h = {0};
    PITH_TRY(read_header(stream, &h));
    size -= ftello(stream);
    PITH_TRY(require_match(&h, label, type, size));
    PITH_TRY(require_bytes(pith_host(), (double)size * (h.fortran_order ? 2 : 1)));

    PITH_SCOPED(pith_view) *rows = NULL;
    PITH_SCOPED(pith_view) *columns = NULL;
    const pith_view_options column_major = {.layout = PITH_COLUMN_MAJOR};
    PITH_TRY(outcome_of_input(pith_view_create(pith_host(), label, type, h.shape, &rows)));
    if (h.fortran_order)
        PITH_TRY(outcome_of_input(
            pith_view_create_with(pith_host(), label, type, h.shape, &column_major, &columns)));
    PITH_TRY(read_data(stream, &h, size, columns ? columns : rows));
    if (columns)
        PITH_TRY(outcome_of(pith_deep_copy(rows, columns)));
    *view = PITH_KEEP(rows);
    return DONE;
}

void npy_write(FILE *stream, pith_type type, pith_shape shape, const void *data)
{
    size_t width = (size_t)pith_type_size(type);
    size_t count = 1;
    phrase text = phrase_of("{'descr': '%c%s', 'fortran_order': False, 'shape': (",
                            width == 1 ? '|' : native_order, dtype_of(type).text);
    for (int axis = 0; axis < shape.rank; axis++) {
        append(&text, "%s%" PRId64, axis ? ", " : "", shape.extent[axis]);
        count *= (size_t)shape.extent[axis];
    }
    append(&text, "%s), }", shape.rank == 1 ? "," : "");

    /* Spaces and a newline pad the header, so that the data is aligned. */
    int prefix = MAGIC_LENGTH + 4;
    int length =
        (int)divide_up(prefix + (int)strlen(text.text) + 1, DATA_ALIGNMENT) * DATA_ALIGNMENT - prefix;
    fprintf(stream, "%s%c%c%c%c%-*s\n", NPY_MAGIC, 1, 0, length % 256, length / 256, length - 1, text.text);
    if (count)
        fwrite(data, width, count, stream);
}
