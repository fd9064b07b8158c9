/* A matrix and its solver. pith/_solve.py checks and moves the arrays, and lets in one thread at a time. */
#include "native.h"

#include <time.h>

#define SECONDS_BETWEEN_LOOKS 0.05 /* for a signal */

typedef struct {
    PyObject ob_base;
    queue_object *queue;
    PyObject *views; /* which the matrix and the solver share */
    pith_matrix *matrix;
    pith_solver *solver;
    double looked;
} solver_object;

static bool is_uninterrupted(void *context, pith_index iteration, double residual)
{
    (void)iteration, (void)residual;
    solver_object *s = context;
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    const double now = (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
    if (now - s->looked < SECONDS_BETWEEN_LOOKS)
        return true;
    s->looked = now;
    const PyGILState_STATE state = PyGILState_Ensure();
    const bool goes_on = PyErr_CheckSignals() == 0;
    PyGILState_Release(state);
    return goes_on;
}

static int as_view(PyObject *object, pith_view **view)
{
    *view = PyObject_TypeCheck(object, view_type) ? ((view_object *)object)->view : NULL;
    return *view || object == Py_None || PyErr_Format(PyExc_TypeError, "a view is needed");
}

static bool choose(const char *method, const char *preconditioner, pith_solver_options *options)
{
    while (pith_method_name(options->method) && strcmp(pith_method_name(options->method), method) != 0)
        ++options->method;
    while (pith_preconditioner_name(options->preconditioner) &&
           strcmp(pith_preconditioner_name(options->preconditioner), preconditioner) != 0)
        ++options->preconditioner;
    if (!pith_method_name(options->method))
        return PyErr_Format(PyExc_ValueError, "there is no method '%s'; help(pith.Solver) lists them",
                            method);
    return pith_preconditioner_name(options->preconditioner) ||
           PyErr_Format(PyExc_ValueError, "there is no preconditioner '%s'; help(pith.Solver) lists them",
                        preconditioner);
}

static PyObject *new_solver(PyTypeObject *type, PyObject *arguments, PyObject *keywords)
{
    (void)keywords;
    OWNED *made = PyType_GenericAlloc(type, 0);
    solver_object *s = (solver_object *)made;
    pith_solver_options o = {.monitor = is_uninterrupted, .context = s};
    PyObject *queue;
    pith_view *offsets, *columns, *values;
    const char *method, *preconditioner;
    if (!s ||
        !PyArg_ParseTuple(arguments, "O!O&O&O&O&ssddliii", queue_type, &queue, as_view, &offsets, as_view,
                          &columns, as_view, &values, as_view, &o.near_null, &method, &preconditioner,
                          &o.rtol, &o.atol, &o.max_iterations, &o.restart, &o.degree, &o.block_size))
        return NULL;
    s->queue = (queue_object *)Py_NewRef(queue);
    s->views = Py_NewRef(arguments);
    const pith_index rows = offsets ? pith_view_describe(offsets)->count - 1 : 0;
    pith_queue *on = s->queue->queue;
    if (!choose(method, preconditioner, &o) || !take_turn(s->queue) ||
        raised(UNLOCKED(pith_matrix_wrap(on, rows, rows, offsets, columns, values, &s->matrix))) ||
        raised(UNLOCKED(pith_solver_create(on, s->matrix, &o, &s->solver))))
        return NULL;
    return Py_NewRef(made);
}

static void free_solver(PyObject *self)
{
    solver_object *s = (solver_object *)self;
    UNLOCKED((pith_solver_destroy(s->solver), pith_matrix_release(s->matrix), PITH_OK));
    Py_XDECREF(s->views);
    Py_XDECREF((PyObject *)s->queue);
    free_object(self);
}

/* Not converging is no exception yet, but gives its cause. */
static PyObject *solve(PyObject *self, PyObject *arguments)
{
    solver_object *s = (solver_object *)self;
    pith_view *b, *x;
    pith_solver_result r;
    if (!PyArg_ParseTuple(arguments, "O&O&", as_view, &b, as_view, &x) || !take_turn(s->queue))
        return NULL;
    const pith_status status = UNLOCKED(pith_solver_solve(s->queue->queue, s->solver, b, x, &r));
    if (PyErr_Occurred() || (status != PITH_ERROR_CONVERGENCE && raised(status)))
        return NULL;
    return Py_BuildValue("(sldsss)z", pith_stop_name(r.stop), r.iterations, r.residual,
                         pith_method_name(r.method), pith_preconditioner_name(r.preconditioner), r.reason,
                         status ? pith_error_message() : NULL);
}

static PyObject *precondition(PyObject *self, PyObject *arguments)
{
    solver_object *s = (solver_object *)self;
    pith_view *r, *z;
    if (!PyArg_ParseTuple(arguments, "O&O&", as_view, &r, as_view, &z) || !take_turn(s->queue))
        return NULL;
    return raised(UNLOCKED(pith_solver_precondition(s->queue->queue, s->solver, r, z))) ? NULL
                                                                                        : Py_NewRef(Py_None);
}

static PyObject *refresh(PyObject *self, PyObject *unused)
{
    (void)unused;
    solver_object *s = (solver_object *)self;
    return !take_turn(s->queue) || raised(UNLOCKED(pith_solver_refresh(s->queue->queue, s->solver)))
               ? NULL
               : Py_NewRef(Py_None);
}

PyType_Spec solver_spec = {
    "pith._native.Solver", sizeof(solver_object), 0, 0,
    (PyType_Slot[]){{Py_tp_new, new_solver},
                    {Py_tp_dealloc, free_solver},
                    {Py_tp_methods, (PyMethodDef[]){{"solve", solve, .ml_flags = METH_VARARGS},
                                                    {"precondition", precondition, .ml_flags = METH_VARARGS},
                                                    {"refresh", refresh, .ml_flags = METH_NOARGS},
                                                    {0}}},
                    {0}}};
