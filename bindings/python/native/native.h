/* The extension pith._native, on Python's stable interface. pith/_native.pyi says what Python sees of it. */
#ifndef PITH_PYTHON_NATIVE_H
#define PITH_PYTHON_NATIVE_H

#define Py_LIMITED_API 0x030B0000
#include <Python.h>
#include <pith/pith.h>
#include <stdlib.h>
#include <string.h>

/* Each call that may wait lets other threads run. */
#define UNLOCKED(call)                                \
    ({                                                \
        PyThreadState *thread_ = PyEval_SaveThread(); \
        const pith_status status_ = (call);           \
        PyEval_RestoreThread(thread_);                \
        status_;                                      \
    })

static inline void drop_object(PyObject **object)
{
    Py_XDECREF(*object);
}

#define OWNED __attribute__((cleanup(drop_object))) PyObject

/* ---- module.c ---- */

/* What pith/__init__.py hands over: a status's exception, the queue that suits an array, and the set of
 * types whose arrays can change nothing but their shape. */
extern PyObject *exception_for, *queue_for, *steady_types;

/* Raises the status with its message, unless it is PITH_OK. Returns whether it did. */
bool raised(pith_status status);

/* For a type's tp_dealloc. */
void free_object(PyObject *object);

/* ---- device.c ---- */

typedef struct queue_object queue_object;

typedef struct {
    PyObject ob_base;
    pith_device *device;
    queue_object *latest; /* to be given work */
    PyObject *in_use;     /* a list of the views that queued work may still need */
} device_object;

struct queue_object {
    PyObject ob_base;
    device_object *device;
    pith_queue *queue;
    long long stream; /* as DLPack numbers it; 0 but on CUDA */
    bool must_wait;   /* after each launch, since the arrays' library does not say which stream it uses */
    PyObject *owner;  /* of the stream */
};

extern PyType_Spec device_spec, queue_spec;
extern PyTypeObject *device_type, *queue_type;

/* Puts the queue after whichever of its device's was used before. Each returns false if it raised. */
bool take_turn(queue_object *queue);
bool wait_for(device_object *device);

/* ---- view.c ---- */

typedef struct {
    PyObject ob_base;
    pith_view *view;
    queue_object *queue; /* on which it was made */
    void *data;          /* NULL if only Pith can reach it */
    bool is_read_only;
    PyObject *source; /* the array that it wraps, or NULL */
    PyObject *keeper; /* of that one's tensor, if it came through DLPack */
    Py_buffer buffer; /* or else this */
} view_object;

extern PyType_Spec view_spec;
extern PyTypeObject *view_type;

/* A new reference to the array if it is a view, or to one of its memory. */
PyObject *view_of(PyObject *array, queue_object *queue, const char *label, bool is_ordered);

/* A new reference to a view that the device is using, if that still describes the array, and else NULL. It
 * saves asking for a capsule, which costs a third of a launch. It never raises. */
PyObject *known_view(const device_object *device, PyObject *array);

/* Keeps a view that is on CUDA, and its source, until the device has been waited for. */
bool keep_while_in_use(view_object *view);

/* ---- dlpack.c ---- */

/* Where an array's elements are. The strides count elements. */
typedef struct {
    void *data;
    pith_type type;
    pith_shape shape;
    pith_view_options layout;
    bool is_read_only, is_on_cuda;
} elements;

/* Returns what keeps the tensor alive. `stream` is for __dlpack__, and 0 stands for None. */
PyObject *import_tensor(PyObject *array, long long stream, elements *found);
PyObject *export_tensor(view_object *view, bool is_versioned, int cuda_device);

/* ---- launcher.c and solver.c ---- */

extern PyType_Spec launcher_spec, solver_spec;

#endif
