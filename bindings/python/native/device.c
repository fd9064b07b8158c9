/* Devices and queues. All that Python gives to one device runs in order, whichever streams it is on. */
#include "native.h"

static PyObject *new_device(PyTypeObject *type, PyObject *arguments, PyObject *keywords)
{
    (void)keywords;
    const char *name;
    if (!PyArg_ParseTuple(arguments, "z", &name))
        return NULL;
    OWNED *made = PyType_GenericAlloc(type, 0);
    device_object *d = (device_object *)made;
    if (!d || !(d->in_use = PyList_New(0)) || raised(UNLOCKED(pith_device_open(name, &d->device))))
        return NULL;
    return Py_NewRef(made);
}

static void free_device(PyObject *self)
{
    device_object *d = (device_object *)self;
    Py_XDECREF(d->in_use);
    pith_device_close(d->device);
    free_object(self);
}

bool take_turn(queue_object *queue)
{
    device_object *d = queue->device;
    if (d->latest == queue)
        return true;
    OWNED *earlier = (PyObject *)d->latest;
    d->latest = (queue_object *)Py_NewRef((PyObject *)queue);
    return !earlier || !raised(pith_queue_after(queue->queue, ((queue_object *)earlier)->queue));
}

bool wait_for(device_object *device)
{
    PyObject *empty = PyList_New(0);
    if (!empty)
        return false;
    __attribute__((unused)) OWNED *done = device->in_use;
    device->in_use = empty;
    return !raised(UNLOCKED(pith_device_fence(device->device)));
}

static PyObject *wait_method(PyObject *self, PyObject *unused)
{
    (void)unused;
    return wait_for((device_object *)self) ? Py_NewRef(Py_None) : NULL;
}

static PyObject *describe(PyObject *self, PyObject *unused)
{
    (void)unused;
    const pith_device_info *info = pith_device_describe(((device_object *)self)->device);
    return Py_BuildValue("sNNN", info->name,
                         PyUnicode_DecodeUTF8(info->model, (Py_ssize_t)strlen(info->model), "replace"),
                         PyBool_FromLong(info->is_gpu), PyBool_FromLong(info->host_memory));
}

PyType_Spec device_spec = {
    "pith._native.Device", sizeof(device_object), 0, Py_TPFLAGS_BASETYPE,
    (PyType_Slot[]){{Py_tp_new, new_device},
                    {Py_tp_dealloc, free_device},
                    {Py_tp_methods, (PyMethodDef[]){{"_wait", wait_method, .ml_flags = METH_NOARGS},
                                                    {"_describe", describe, .ml_flags = METH_NOARGS},
                                                    {0}}},
                    {0}}};

static PyObject *new_queue(PyTypeObject *type, PyObject *arguments, PyObject *keywords)
{
    (void)keywords;
    PyObject *device, *owner;
    long long stream;
    int must_wait;
    if (!PyArg_ParseTuple(arguments, "O!LOp", device_type, &device, &stream, &owner, &must_wait))
        return NULL;
    OWNED *made = PyType_GenericAlloc(type, 0);
    queue_object *q = (queue_object *)made;
    if (!q)
        return NULL;
    q->device = (device_object *)Py_NewRef(device);
    q->owner = Py_NewRef(owner);
    q->stream = stream;
    q->must_wait = must_wait;
    q->queue = stream ? NULL : pith_device_queue(q->device->device);
    void *handle = stream == 1 ? NULL : (void *)(intptr_t)stream; /* NOLINT(performance-no-int-to-ptr) */
    return stream && raised(pith_queue_wrap_cuda(q->device->device, handle, &q->queue)) ? NULL
                                                                                        : Py_NewRef(made);
}

static void free_queue(PyObject *self)
{
    queue_object *q = (queue_object *)self;
    UNLOCKED((pith_queue_destroy(q->queue), PITH_OK));
    Py_XDECREF(q->owner);
    Py_XDECREF((PyObject *)q->device);
    free_object(self);
}

PyType_Spec queue_spec = {"pith._native.Queue", sizeof(queue_object), 0, 0,
                          (PyType_Slot[]){{Py_tp_new, new_queue}, {Py_tp_dealloc, free_queue}, {0}}};
