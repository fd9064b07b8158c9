/* Views: new ones, and those of another library's array. */
#include "native.h"

/* Letting go of a view on a GPU waits for the device, so it is done for many at once. Until then a view
 * serves again for the same elements. */
enum { MOST_IN_USE = 64, SHARE_OF_MEMORY = 8 };

/* ---- Reading an array ---- */

static pith_type type_of_format(const char *format, Py_ssize_t size)
{
    format += strspn(format, "@=<|");
    const int wider = __builtin_ctzl((unsigned long)size | 32);
    if (!strcmp(format, "Zf") || !strcmp(format, "Zd"))
        return format[1] == 'f' ? PITH_CF32 : PITH_CF64;
    if (!*format || format[1])
        return 0;
    return strchr("bhilqn", *format)    ? PITH_I8 + 2 * wider
           : strchr("?BHILQN", *format) ? PITH_U8 + 2 * wider
           : strchr("fd", *format)      ? PITH_F32 + (*format == 'd')
                                        : 0;
}

static bool read_buffer(PyObject *array, Py_buffer *buffer, pith_type as_struct, elements *found)
{
    if (PyObject_GetBuffer(array, buffer, as_struct ? PyBUF_STRIDES : PyBUF_RECORDS_RO))
        return false;
    if (buffer->ndim > PITH_MAX_RANK)
        return PyErr_Format(PyExc_ValueError, "an array may have at most %d dimensions", PITH_MAX_RANK);
    *found = (elements){buffer->buf,
                        as_struct ? as_struct : type_of_format(buffer->format, buffer->itemsize),
                        {.rank = buffer->ndim},
                        {.layout = PITH_STRIDED},
                        .is_read_only = buffer->readonly};
    for (int d = 0; d < buffer->ndim && buffer->itemsize > 0; ++d) {
        if (buffer->shape[d] > 1 && buffer->strides[d] % buffer->itemsize)
            return PyErr_Format(PyExc_ValueError,
                                "an array's strides must be multiples of its elements' size");
        found->shape.extent[d] = buffer->shape[d];
        found->layout.stride[d] = buffer->strides[d] / buffer->itemsize;
    }
    return true;
}

/* An array of no dimensions is one element, and a stride means nothing where no step can be taken. */
static void tidy(elements *e)
{
    if (e->shape.rank == 0)
        e->shape = PITH_SHAPE(1);
    pith_index span = 1;
    bool is_empty = false;
    for (int d = 0; d < e->shape.rank; ++d) {
        is_empty |= e->shape.extent[d] == 0;
        span += (e->shape.extent[d] - 1) * labs(e->layout.stride[d]);
    }
    for (int d = 0; d < e->shape.rank; ++d)
        e->layout.stride[d] = e->shape.extent[d] == 1 ? span : e->layout.stride[d];
    if (is_empty)
        e->layout.layout = PITH_ROW_MAJOR;
}

static PyObject *same_view_in_use(const device_object *device, const elements *e)
{
    for (Py_ssize_t k = PyList_Size(device->in_use) - 1; k >= 0; --k) {
        view_object *kept = (view_object *)PyList_GetItem(device->in_use, k);
        const pith_view_info *info = kept->data == e->data ? pith_view_describe(kept->view) : NULL;
        bool is_same = info && info->type == e->type && info->shape.rank == e->shape.rank &&
                       kept->is_read_only == e->is_read_only && e->layout.layout == PITH_STRIDED;
        for (int d = 0; is_same && d < e->shape.rank; ++d)
            is_same = info->shape.extent[d] == e->shape.extent[d] &&
                      (e->shape.extent[d] == 1 || info->stride[d] == e->layout.stride[d]);
        if (is_same)
            return (PyObject *)kept;
    }
    return NULL;
}

static bool has_shape(PyObject *array, const pith_shape *shape)
{
    static PyObject *name;
    OWNED *extents =
        name || (name = PyUnicode_InternFromString("shape")) ? PyObject_GetAttr(array, name) : NULL;
    bool is_same = extents && PyTuple_Size(extents) == shape->rank;
    for (int d = 0; is_same && d < shape->rank; ++d)
        is_same = PyLong_AsLongLong(PyTuple_GetItem(extents, d)) == shape->extent[d];
    PyErr_Clear();
    return is_same;
}

PyObject *known_view(const device_object *device, PyObject *array)
{
    if (PySet_Contains(steady_types, (PyObject *)Py_TYPE(array)) != 1)
        return NULL;
    for (Py_ssize_t k = PyList_Size(device->in_use) - 1; k >= 0; --k) {
        const view_object *kept = (view_object *)PyList_GetItem(device->in_use, k);
        if (kept->source == array) {
            OWNED *held = Py_NewRef((PyObject *)kept);
            return has_shape(array, &pith_view_describe(kept->view)->shape) ? Py_NewRef(held) : NULL;
        }
    }
    return NULL;
}

static PyObject *wrap(PyTypeObject *type, PyObject *array, queue_object *queue, const char *label,
                      bool is_ordered, pith_type as_struct)
{
    OWNED *made = PyType_GenericAlloc(type, 0);
    view_object *v = (view_object *)made;
    elements e = {0};
    if (!v)
        return NULL;
    if (!queue->stream && PyObject_CheckBuffer(array)) {
        if (!read_buffer(array, &v->buffer, as_struct, &e))
            return NULL;
    } else if (!(v->keeper = import_tensor(array, queue->stream && is_ordered ? -1 : queue->stream, &e))) {
        return NULL;
    }
    if (!e.type)
        return PyErr_Format(PyExc_TypeError,
                            "'%s' holds a type that Pith does not have, or has another order of bytes",
                            label);
    tidy(&e);
    PyObject *kept = type == view_type && e.is_on_cuda ? same_view_in_use(queue->device, &e) : NULL;
    if (kept)
        return Py_NewRef(kept);
    v->queue = (queue_object *)Py_NewRef((PyObject *)queue);
    v->source = Py_NewRef(array);
    v->data = e.data;
    v->is_read_only = e.is_read_only;
    pith_device *device = e.is_on_cuda ? queue->device->device : pith_host();
    return raised(pith_view_wrap(device, label, e.type, e.shape, &e.layout, e.data, &v->view))
               ? NULL
               : Py_NewRef(made);
}

PyObject *view_of(PyObject *array, queue_object *queue, const char *label, bool is_ordered)
{
    if (PyObject_TypeCheck(array, view_type))
        return Py_NewRef(array);
    PyObject *known = is_ordered ? known_view(queue->device, array) : NULL;
    return known ? known : wrap(view_type, array, queue, label, is_ordered, 0);
}

bool keep_while_in_use(view_object *view)
{
    device_object *d = view->queue->device;
    if (!view->queue->stream || Py_TYPE((PyObject *)view) != view_type)
        return true;
    const Py_ssize_t count = PyList_Size(d->in_use);
    for (Py_ssize_t k = count - 1; k >= 0; --k)
        if (PyList_GetItem(d->in_use, k) == (PyObject *)view)
            return true;
    if (PyList_Append(d->in_use, (PyObject *)view))
        return false;
    pith_index bytes = 0;
    for (Py_ssize_t k = 0; k <= count; ++k) {
        const pith_view_info *info = pith_view_describe(((view_object *)PyList_GetItem(d->in_use, k))->view);
        bytes += info->count * pith_type_size(info->type);
    }
    return (count < MOST_IN_USE &&
            bytes <= pith_device_describe(d->device)->memory_bytes / SHARE_OF_MEMORY) ||
           wait_for(d);
}

/* ---- The type ---- */

static PyObject *create(PyTypeObject *type, PyObject *extents, queue_object *queue, pith_type element)
{
    pith_shape shape = {.rank = (int)PyTuple_Size(extents)};
    for (int d = 0; d < shape.rank && d < PITH_MAX_RANK; ++d)
        if ((shape.extent[d] = PyLong_AsLongLong(PyTuple_GetItem(extents, d))) == -1 && PyErr_Occurred())
            return NULL;
    OWNED *made = PyType_GenericAlloc(type, 0);
    view_object *v = (view_object *)made;
    if (!v || raised(UNLOCKED(pith_view_create(queue->device->device, "view", element, shape, &v->view))))
        return NULL;
    v->queue = (queue_object *)Py_NewRef((PyObject *)queue);
    if (pith_view_host_pointer(v->view, &v->data) && pith_view_cuda_pointer(v->view, &v->data))
        v->data = NULL;
    return Py_NewRef(made);
}

static PyObject *new_view(PyTypeObject *type, PyObject *arguments, PyObject *keywords)
{
    (void)keywords;
    PyObject *array, *queue;
    int element;
    if (!PyArg_ParseTuple(arguments, "OO!i", &array, queue_type, &queue, &element))
        return NULL;
    return PyTuple_Check(array)
               ? create(type, array, (queue_object *)queue, element)
               : wrap(type, array, (queue_object *)queue, "array", false, element > PITH_CF64 ? element : 0);
}

static void free_view(PyObject *self)
{
    view_object *v = (view_object *)self;
    if (v->view && !pith_view_describe(v->view)->host_memory)
        UNLOCKED((pith_view_release(v->view), PITH_OK));
    else
        pith_view_release(v->view);
    if (v->buffer.obj)
        PyBuffer_Release(&v->buffer);
    Py_XDECREF(v->keeper);
    Py_XDECREF(v->source);
    Py_XDECREF((PyObject *)v->queue);
    free_object(self);
}

static PyObject *describe(PyObject *self, PyObject *unused)
{
    (void)unused;
    const view_object *v = (view_object *)self;
    const pith_view_info *info = pith_view_describe(v->view);
    PyObject *shape = PyTuple_New(info->shape.rank);
    for (int d = 0; shape && d < info->shape.rank; ++d)
        PyTuple_SetItem(shape, d, PyLong_FromLongLong(info->shape.extent[d]));
    return Py_BuildValue("NiO", shape, info->type, v->queue->device);
}

static PyObject *copy_from(PyObject *self, PyObject *from)
{
    view_object *to = (view_object *)self;
    if (to->is_read_only || !PyObject_TypeCheck(from, view_type))
        return PyErr_Format(PyExc_ValueError, "a copy needs two views, of which the target is not read-only");
    return raised(UNLOCKED(pith_deep_copy(to->view, ((view_object *)from)->view))) ? NULL
                                                                                   : Py_NewRef(Py_None);
}

/* The consumer's stream needs no wait if it is the one on which the device's latest work is. */
static PyObject *export_method(PyObject *self, PyObject *arguments)
{
    view_object *v = (view_object *)self;
    long long stream;
    int is_versioned, cuda_device;
    if (!PyArg_ParseTuple(arguments, "Lpi", &stream, &is_versioned, &cuda_device))
        return NULL;
    const queue_object *latest = v->queue->device->latest;
    if (cuda_device >= 0 && stream != -1 && latest && latest->stream != stream && !wait_for(v->queue->device))
        return NULL;
    return export_tensor(v, is_versioned, cuda_device);
}

PyType_Spec view_spec = {
    "pith._native.View", sizeof(view_object), 0, Py_TPFLAGS_BASETYPE,
    (PyType_Slot[]){{Py_tp_new, new_view},
                    {Py_tp_dealloc, free_view},
                    {Py_tp_methods, (PyMethodDef[]){{"_describe", describe, .ml_flags = METH_NOARGS},
                                                    {"_copy_from", copy_from, .ml_flags = METH_O},
                                                    {"_export", export_method, .ml_flags = METH_VARARGS},
                                                    {0}}},
                    {0}}};
