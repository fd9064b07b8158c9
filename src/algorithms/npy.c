#include "algorithms/npy.h"

#include "algorithms/operands.h"
#include "runtime/core/integers.h"

enum {
    MAGIC_LENGTH = sizeof PITH_NPY_MAGIC - 1,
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
static const char *dtype_of(pith_type type, char text[MAX_WORD])
{
    snprintf(text, MAX_WORD, "%c%ld", pith_type_name(type)[0], pith_type_size(type));
    return text;
}

const char *pith_npy_shape(pith_shape shape, char text[PITH_SHAPE_TEXT])
{
    int used = snprintf(text, PITH_SHAPE_TEXT, "(");
    for (int d = 0; d < shape.rank; ++d)
        used +=
            snprintf(text + used, (size_t)(PITH_SHAPE_TEXT - used), "%s%ld", d ? ", " : "", shape.extent[d]);
    snprintf(text + used, (size_t)(PITH_SHAPE_TEXT - used), "%s)", shape.rank == 1 ? "," : "");
    return text;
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

static pith_status parse_header(const char *at, header *h)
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
            return pith_fail(PITH_ERROR_FILE,
                             "the header's '%s' is not that of a plain array of up to %d axes", key,
                             PITH_MAX_RANK);
    }
    if (!take(&at, "}") || !has_dtype || !has_order || !has_shape)
        return pith_fail(PITH_ERROR_FILE,
                         "the header is malformed: it must give descr, fortran_order and shape");
    return PITH_OK;
}

static pith_status read_exactly(FILE *stream, void *data, size_t size, const char *part)
{
    if (!size || fread(data, 1, size, stream) == size)
        return PITH_OK;
    return ferror(stream) ? pith_fail(PITH_ERROR_FILE, "%s", strerror(errno))
                          : pith_fail(PITH_ERROR_FILE, "truncated in its %s", part);
}

static pith_status read_header(FILE *stream, header *h)
{
    char magic[MAGIC_LENGTH];
    if (fread(magic, 1, sizeof magic, stream) != sizeof magic ||
        memcmp(magic, PITH_NPY_MAGIC, sizeof magic) != 0)
        return pith_fail(PITH_ERROR_FILE, "not a .npy file; write one with numpy.save");
    uint8_t version[2];
    PITH_TRY(read_exactly(stream, version, sizeof version, "header"));
    if (version[0] < 1 || version[0] > 3 || version[1] != 0)
        return pith_fail(PITH_ERROR_FILE, "unknown .npy version %d.%d; 1.0, 2.0 and 3.0 are read", version[0],
                         version[1]);

    uint8_t field[4] = {0};
    PITH_TRY(read_exactly(stream, field, version[0] == 1 ? 2 : 4, "header"));
    if (field[2] || field[3])
        return pith_fail(PITH_ERROR_FILE, "the header is longer than %d bytes", MAX_HEADER);
    char text[MAX_HEADER + 1] = {0};
    PITH_TRY(read_exactly(stream, text, field[0] + (size_t)256 * field[1], "header"));
    return parse_header(text, h);
}

/* ---- The array ---- */

static pith_status require_match(const header *h, const char *label, pith_type type, int64_t data_size)
{
    char dtype[MAX_WORD], shape[PITH_SHAPE_TEXT];
    bool has_order = h->dtype[0] && strchr("<>|=", h->dtype[0]);
    if (strcmp(h->dtype + has_order, dtype_of(type, dtype)) != 0)
        return pith_fail(PITH_ERROR_FILE, "has dtype '%s', but %s must be %s; convert it with astype('%s')",
                         h->dtype, label, pith_type_name(type), dtype);
    if (h->shape.rank == 0)
        return pith_fail(PITH_ERROR_FILE, "has shape (), but %s must have at least one axis", label);
    double needed = (double)pith_type_size(type);
    for (int axis = 0; axis < h->shape.rank; axis++)
        needed *= (double)h->shape.extent[axis];
    if (needed == (double)data_size)
        return PITH_OK;
    return pith_fail(PITH_ERROR_FILE, "%s: shape %s takes %.0f bytes, but %ld follow the header",
                     needed > (double)data_size ? "truncated" : "too long", pith_npy_shape(h->shape, shape),
                     needed, data_size);
}

pith_status pith_npy_read_header(FILE *stream, int64_t size, const char *label, pith_type type,
                                 pith_npy_header *found)
{
    header h = {0};
    PITH_TRY(read_header(stream, &h));
    *found = (pith_npy_header){h.shape, h.fortran_order, h.dtype[0] == (native_order == '<' ? '>' : '<'),
                               ftello(stream)};
    return require_match(&h, label, type, size - found->bytes);
}

void pith_npy_order_bytes(const pith_npy_header *of, pith_type type, pith_index count, void *elements)
{
    const pith_index width = pith_type_size(pith_real_type(type));
    uint8_t *bytes = elements;
    for (pith_index first = 0; of->has_other_byte_order && first < count * pith_type_size(type);
         first += width)
        for (pith_index low = first, high = first + width - 1; low < high; low++, high--) {
            const uint8_t kept = bytes[low];
            bytes[low] = bytes[high];
            bytes[high] = kept;
        }
}

void pith_npy_write_header(FILE *stream, pith_type type, pith_shape shape)
{
    char dtype[MAX_WORD], extents[PITH_SHAPE_TEXT], text[2 * PITH_SHAPE_TEXT];
    const int used = snprintf(text, sizeof text, "{'descr': '%c%s', 'fortran_order': False, 'shape': %s, }",
                              pith_type_size(type) == 1 ? '|' : native_order, dtype_of(type, dtype),
                              pith_npy_shape(shape, extents));

    /* Spaces and a newline pad the header, so that the data is aligned. */
    const int prefix = MAGIC_LENGTH + 4, length = (int)pith_align(prefix + used + 1, DATA_ALIGNMENT) - prefix;
    fprintf(stream, "%s%c%c%c%c%-*s\n", PITH_NPY_MAGIC, 1, 0, length % 256, length / 256, length - 1, text);
}
