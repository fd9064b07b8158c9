#include "native.h"

PyObject *exception_for, *queue_for, *steady_types;
PyTypeObject *device_type, *queue_type, *view_type;

bool raised(pith_status status)
{
    if (!status)
        return false;
    const char *message = pith_error_message();
    OWNED *text = PyUnicode_DecodeUTF8(message, (Py_ssize_t)strlen(message), "replace");
    OWNED *kind = text ? PyObject_CallFunction(exception_for, "i", status) : NULL;
    if (kind)
        PyErr_SetObject(kind, text);
    return true;
}

void free_object(PyObject *object)
{
    PyTypeObject *type = Py_TYPE(object);
    ((freefunc)PyType_GetSlot(type, Py_tp_free))(object);
    Py_DECREF((PyObject *)type);
}

static PyObject *connect(PyObject *module, PyObject *arguments)
{
    (void)module;
    if (!PyArg_ParseTuple(arguments, "OOO!", &exception_for, &queue_for, &PySet_Type, &steady_types))
        return NULL;
    Py_INCREF(exception_for);
    Py_INCREF(queue_for);
    Py_INCREF(steady_types);
    Py_RETURN_NONE;
}

static PyObject *struct_type(PyObject *module, PyObject *arguments)
{
    (void)module;
    const char *name;
    Py_ssize_t size, alignment;
    if (!PyArg_ParseTuple(arguments, "snn", &name, &size, &alignment))
        return NULL;
    return PyLong_FromLong(pith_struct_type(name, (size_t)size, (size_t)alignment));
}

static PyObject *device_counts(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    OWNED *counts = PyDict_New();
    for (int k = 0, count; counts && pith_backend_name(k); ++k) {
        OWNED *number =
            PyLong_FromLong(UNLOCKED(pith_device_count(pith_backend_name(k), &count)) ? 0 : count);
        if (!number || PyDict_SetItemString(counts, pith_backend_name(k), number))
            return NULL;
    }
    return Py_XNewRef(counts);
}

static PyTypeObject *add_type(PyObject *module, PyType_Spec *spec)
{
    PyTypeObject *type = PyErr_Occurred() ? NULL : (PyTypeObject *)PyType_FromSpec(spec);
    return type && PyModule_AddType(module, type) == 0 ? type : NULL;
}

PyMODINIT_FUNC PyInit__native(void); /* NOLINT(bugprone-reserved-identifier): Python's rule */

PyMODINIT_FUNC PyInit__native(void) /* NOLINT(bugprone-reserved-identifier) */
{
    static PyMethodDef functions[] = {{"connect", connect, .ml_flags = METH_VARARGS},
                                      {"struct_type", struct_type, .ml_flags = METH_VARARGS},
                                      {"device_counts", device_counts, .ml_flags = METH_NOARGS},
                                      {0}};
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "pith._native", .m_size = -1,
                                     .m_methods = functions};
    OWNED *module = PyModule_Create(&definition);
    if (!module || PyModule_AddStringConstant(module, "VERSION", pith_version()))
        return NULL;
    device_type = add_type(module, &device_spec);
    queue_type = add_type(module, &queue_spec);
    view_type = add_type(module, &view_spec);
    add_type(module, &launcher_spec);
    return add_type(module, &solver_spec) ? Py_NewRef(module) : NULL;
}
