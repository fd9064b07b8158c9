/* The calls of pith_c.f90 that take Fortran's arrays or strings, which arrive as descriptors. */
#include <ISO_Fortran_binding.h>
#include <pith/detail/abi.h>
#include <pith/pith.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(sizeof(pith_policy) == 21 * sizeof(int64_t) && sizeof(pith_solver_options) == 80 &&
                   sizeof(pith_solver_result) == 40,
               "pith_c.f90 repeats these types");

pith_status pith_fortran_open(const CFI_cdesc_t *name, pith_device **device);
pith_status pith_fortran_create(pith_device *device, const CFI_cdesc_t *label, pith_type type,
                                const CFI_cdesc_t *extents, pith_view **view);
pith_status pith_fortran_wrap(const CFI_cdesc_t *label, const CFI_cdesc_t *array, pith_view **view);
pith_status pith_fortran_write(pith_view *view, const CFI_cdesc_t *array);
pith_status pith_fortran_read(pith_view *view, const CFI_cdesc_t *array);
pith_status pith_fortran_matrix(pith_queue *queue, int cols, const CFI_cdesc_t *offsets,
                                const CFI_cdesc_t *columns, const CFI_cdesc_t *values, pith_matrix **matrix);
pith_view *pith_fortran_values(const pith_matrix *matrix);
const char *pith_fortran_device_name(const pith_device *device);

static __attribute__((format(printf, 1, 2))) pith_status refuse(const char *format, ...)
{
    char cause[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return pith_refuse_for_binding_(cause);
}

typedef struct {
    char text[256];
} c_string;

/* Without the blanks that pad it. */
static c_string string_of(const CFI_cdesc_t *given)
{
    c_string made = {""};
    size_t length = given->elem_len;
    while (length > 0 && ((const char *)given->base_addr)[length - 1] == ' ')
        --length;
    if (length > 0)
        memcpy(made.text, given->base_addr, length < sizeof made.text ? length : sizeof made.text - 1);
    return made;
}

static pith_type type_of(const CFI_cdesc_t *array)
{
    static const struct {
        CFI_type_t theirs;
        pith_type own;
    } types[] = {{CFI_type_int8_t, PITH_I8},
                 {CFI_type_int16_t, PITH_I16},
                 {CFI_type_int32_t, PITH_I32},
                 {CFI_type_int64_t, PITH_I64},
                 {CFI_type_Bool, PITH_U8},
                 {CFI_type_float, PITH_F32},
                 {CFI_type_double, PITH_F64},
                 {CFI_type_float_Complex, PITH_CF32},
                 {CFI_type_double_Complex, PITH_CF64}};
    for (size_t k = 0; k < sizeof types / sizeof *types; ++k)
        if (array->type == types[k].theirs)
            return types[k].own;
    return 0;
}

static bool is_index_list(const CFI_cdesc_t *list)
{
    return type_of(list) == PITH_I32 || type_of(list) == PITH_I64;
}

static int64_t index_at(const CFI_cdesc_t *list, CFI_index_t k)
{
    const void *at = (const char *)list->base_addr + k * list->dim[0].sm;
    return list->elem_len == 4 ? *(const int32_t *)at : *(const int64_t *)at;
}

pith_status pith_fortran_open(const CFI_cdesc_t *name, pith_device **device)
{
    const c_string own = string_of(name);
    return pith_device_open(*own.text ? own.text : NULL, device);
}

const char *pith_fortran_device_name(const pith_device *device)
{
    return device ? pith_device_describe(device)->name : "";
}

/* ---- Views ---- */

pith_status pith_fortran_create(pith_device *device, const CFI_cdesc_t *label, pith_type type,
                                const CFI_cdesc_t *extents, pith_view **view)
{
    *view = NULL;
    if (!is_index_list(extents))
        return refuse("view '%s': the extents must be integers", string_of(label).text);
    pith_shape shape = {.rank = (int)extents->dim[0].extent};
    for (int d = 0; d < shape.rank && d < PITH_MAX_RANK; ++d)
        shape.extent[d] = index_at(extents, d);
    return pith_view_create_with(device, string_of(label).text, type, shape,
                                 &(pith_view_options){.layout = PITH_COLUMN_MAJOR}, view);
}

static pith_status wrap(const char *label, const CFI_cdesc_t *array, pith_view **view)
{
    *view = NULL;
    if (!type_of(array))
        return refuse("'%s' must hold integers, or real or complex numbers of kind c_float or c_double",
                      label);
    pith_shape shape = {array->rank > 0 ? array->rank : 1, {1}};
    pith_view_options options = {.layout = PITH_COLUMN_MAJOR};
    pith_index packed = 1, span = 1;
    for (int d = 0; d < array->rank && d < PITH_MAX_RANK; packed *= shape.extent[d++]) {
        if (array->dim[d].sm % (CFI_index_t)array->elem_len)
            return refuse("the elements of '%s' lie apart by no multiple of their size", label);
        shape.extent[d] = array->dim[d].extent;
        options.stride[d] = shape.extent[d] == 1 ? span : array->dim[d].sm / (CFI_index_t)array->elem_len;
        span += (shape.extent[d] - 1) * labs(options.stride[d]);
        options.layout = options.stride[d] == packed ? options.layout : PITH_STRIDED;
    }
    options.layout = packed == 0 ? PITH_COLUMN_MAJOR : options.layout;
    return pith_view_wrap(pith_host(), label, type_of(array), shape, &options, array->base_addr, view);
}

pith_status pith_fortran_wrap(const CFI_cdesc_t *label, const CFI_cdesc_t *array, pith_view **view)
{
    return wrap(string_of(label).text, array, view);
}

static pith_status copy(pith_view *view, const CFI_cdesc_t *array, bool writes)
{
    pith_view *other;
    pith_status status = wrap("the array", array, &other);
    if (!status)
        status = writes ? pith_deep_copy(view, other) : pith_deep_copy(other, view);
    pith_view_release(other);
    return status;
}

pith_status pith_fortran_write(pith_view *view, const CFI_cdesc_t *array)
{
    return copy(view, array, true);
}

pith_status pith_fortran_read(pith_view *view, const CFI_cdesc_t *array)
{
    return copy(view, array, false);
}

/* ---- Matrices ---- */

static pith_status lower_indices(pith_index cols, const CFI_cdesc_t *offsets, const CFI_cdesc_t *columns,
                                 int64_t *starts, int32_t *places)
{
    for (CFI_index_t row = 0; row < offsets->dim[0].extent; ++row) {
        starts[row] = index_at(offsets, row) - (index_at(offsets, row) > 0);
        if (row == 0 ? index_at(offsets, 0) != 1 : index_at(offsets, row) <= starts[row - 1])
            return refuse("offsets(%ld) is %ld, but they must start at 1 and never fall", row + 1,
                          index_at(offsets, row));
    }
    for (CFI_index_t k = 0; k < starts[offsets->dim[0].extent - 1]; ++k) {
        if (index_at(columns, k) < 1 || index_at(columns, k) > cols)
            return refuse("columns(%ld) is %ld, but must be from 1 to %ld", k + 1, index_at(columns, k),
                          cols);
        places[k] = (int32_t)(index_at(columns, k) - 1);
    }
    return PITH_OK;
}

/* As is usual in Fortran, the arrays of the entries may be longer than they need be. */
pith_status pith_fortran_matrix(pith_queue *queue, int cols, const CFI_cdesc_t *offsets,
                                const CFI_cdesc_t *columns, const CFI_cdesc_t *values, pith_matrix **matrix)
{
    *matrix = NULL;
    const pith_index rows = offsets->dim[0].extent - 1;
    if (!is_index_list(offsets) || !is_index_list(columns) || type_of(values) < PITH_F32 || rows < 0)
        return refuse("a matrix needs integer offsets, one more than its rows; integer columns; and real or "
                      "complex values");
    const pith_index end = index_at(offsets, rows), entries = end > 0 ? end - 1 : 0;
    if (entries > columns->dim[0].extent || entries > values->dim[0].extent)
        return refuse("the offsets end at %ld, but there are %ld columns and %ld values", end,
                      columns->dim[0].extent, values->dim[0].extent);
    pith_view *starts = NULL, *places = NULL;
    void *start = NULL, *place = NULL;
    pith_status status = pith_view_create(pith_host(), "offsets", PITH_I64, PITH_SHAPE(rows + 1), &starts);
    if (!status)
        status = pith_view_create(pith_host(), "columns", PITH_I32, PITH_SHAPE(entries), &places);
    if (!status && !pith_view_host_pointer(starts, &start) && !pith_view_host_pointer(places, &place))
        status = lower_indices(cols, offsets, columns, start, place);
    if (!status)
        status =
            pith_matrix_create(queue, rows, cols, start, place, type_of(values), values->base_addr, matrix);
    pith_view_release(starts);
    pith_view_release(places);
    return status;
}

pith_view *pith_fortran_values(const pith_matrix *matrix)
{
    return matrix ? pith_matrix_describe(matrix)->values : NULL;
}
