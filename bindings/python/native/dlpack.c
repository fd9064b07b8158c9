/* DLPack's capsules, with and without a version. The layouts are those of its specification 1.0. */
#include "native.h"

enum { CPU = 1, CUDA = 2, PINNED = 3, MANAGED = 13 };
enum { SIGNED, UNSIGNED, FLOATING, COMPLEX = 5, BOOLEAN };
enum { READ_ONLY = 1, IS_COPY = 2 };

typedef struct {
    char *data;
    int32_t place, device, rank;
    uint8_t kind, bits;
    uint16_t lanes;
    int64_t *shape, *strides;
    uint64_t offset;
} tensor;

typedef struct unversioned {
    tensor tensor;
    void *context;
    void (*release)(struct unversioned *);
} unversioned;

typedef struct versioned {
    uint32_t major, minor;
    void *context;
    void (*release)(struct versioned *);
    uint64_t flags;
    tensor tensor;
} versioned;

static const char *const capsule_names[] = {"dltensor", "dltensor_versioned"};

/* By pith_type. */
static const uint8_t kinds[] = {0,      SIGNED,   UNSIGNED, SIGNED,   UNSIGNED, SIGNED, UNSIGNED,
                                SIGNED, UNSIGNED, FLOATING, FLOATING, COMPLEX,  COMPLEX};

/* ---- In ---- */

static PyObject *ask_for_capsule(PyObject *array, long long stream)
{
    static PyObject *name, *nothing, *stream_key, *version_key, *version;
    if (!version &&
        !((name = PyUnicode_InternFromString("__dlpack__")) && (nothing = PyTuple_New(0)) &&
          (stream_key = PyUnicode_InternFromString("stream")) &&
          (version_key = PyUnicode_InternFromString("max_version")) && (version = Py_BuildValue("ii", 1, 0))))
        return NULL;
    OWNED *method = PyObject_GetAttr(array, name);
    OWNED *keywords = method ? PyDict_New() : NULL;
    OWNED *number = stream ? PyLong_FromLongLong(stream) : Py_NewRef(Py_None);
    if (!keywords || !number || PyDict_SetItem(keywords, stream_key, number) ||
        PyDict_SetItem(keywords, version_key, version))
        return NULL;
    PyObject *capsule = PyObject_Call(method, nothing, keywords);
    if (capsule || !PyErr_ExceptionMatches(PyExc_TypeError))
        return capsule;
    PyErr_Clear(); /* a library from before there were versions */
    return PyDict_DelItem(keywords, version_key) ? NULL : PyObject_Call(method, nothing, keywords);
}

/* A capsule that keeps its name frees its tensor when it goes, so the capsule itself is the keeper. */
PyObject *import_tensor(PyObject *array, long long stream, elements *found)
{
    OWNED *capsule = ask_for_capsule(array, stream);
    const bool is_versioned = capsule && PyCapsule_IsValid(capsule, capsule_names[1]);
    const void *managed = capsule ? PyCapsule_GetPointer(capsule, capsule_names[is_versioned]) : NULL;
    if (!managed)
        return NULL;
    const versioned *v = is_versioned ? managed : NULL;
    if (v && v->major != 1)
        return PyErr_Format(PyExc_BufferError, "Pith does not know version %u of DLPack", v->major);
    const tensor *t = v ? &v->tensor : managed;
    if (t->place != CPU && t->place != PINNED && t->place != CUDA && t->place != MANAGED)
        return PyErr_Format(PyExc_TypeError, "an array must be on the host or on a CUDA device");
    if (t->rank > PITH_MAX_RANK)
        return PyErr_Format(PyExc_ValueError, "an array may have at most %d dimensions", PITH_MAX_RANK);
    *found = (elements){t->data + t->offset, .shape = {.rank = t->rank},
                        .is_read_only = v && v->flags & (READ_ONLY | IS_COPY),
                        .is_on_cuda = t->place == CUDA || t->place == MANAGED};
    for (pith_type type = PITH_I8; type <= PITH_CF64 && t->lanes == 1; ++type)
        if (kinds[type] == (t->kind == BOOLEAN ? UNSIGNED : t->kind) && 8 * pith_type_size(type) == t->bits)
            found->type = type;
    for (int d = 0; d < t->rank; ++d) {
        found->shape.extent[d] = t->shape[d];
        found->layout.stride[d] = t->strides ? t->strides[d] : 0;
    }
    found->layout.layout = t->strides ? PITH_STRIDED : PITH_ROW_MAJOR;
    return Py_NewRef(capsule);
}

/* ---- Out ---- */

static void release_with(void *managed, PyObject *view)
{
    if (Py_IsInitialized()) {
        const PyGILState_STATE state = PyGILState_Ensure();
        Py_DECREF(view);
        PyGILState_Release(state);
    }
    free(managed);
}

static void release_unversioned(unversioned *managed)
{
    release_with(managed, managed->context);
}

static void release_versioned(versioned *managed)
{
    release_with(managed, managed->context);
}

static void drop_if_unused(PyObject *capsule)
{
    if (PyCapsule_IsValid(capsule, capsule_names[0]))
        release_unversioned(PyCapsule_GetPointer(capsule, capsule_names[0]));
    else if (PyCapsule_IsValid(capsule, capsule_names[1]))
        release_versioned(PyCapsule_GetPointer(capsule, capsule_names[1]));
}

/* A negative `cuda_device` is the host. */
PyObject *export_tensor(view_object *view, bool is_versioned, int cuda_device)
{
    pith_view_info *info = (pith_view_info *)pith_view_describe(view->view);
    if (info->type > PITH_CF64 || (view->is_read_only && !is_versioned))
        return PyErr_Format(PyExc_BufferError, "DLPack cannot hand over a view %s",
                            info->type > PITH_CF64 ? "of structs"
                                                   : "that is read-only, unless it has a version");
    const tensor t = {view->data,
                      cuda_device < 0 ? CPU : CUDA,
                      cuda_device < 0 ? 0 : cuda_device,
                      info->shape.rank,
                      kinds[info->type],
                      (uint8_t)(8 * pith_type_size(info->type)),
                      1,
                      info->shape.extent,
                      info->stride,
                      0};
    void *managed = malloc(sizeof(versioned));
    if (!managed)
        return PyErr_NoMemory();
    if (is_versioned)
        *(versioned *)managed =
            (versioned){1, 0, view, release_versioned, view->is_read_only ? READ_ONLY : 0, t};
    else
        *(unversioned *)managed = (unversioned){t, view, release_unversioned};
    PyObject *capsule = PyCapsule_New(managed, capsule_names[is_versioned], drop_if_unused);
    if (capsule)
        Py_INCREF((PyObject *)view);
    else
        free(managed);
    return capsule;
}
