/* Launches a kernel from Python's objects. pith/_build.py writes the entry that it calls. */
#include "native.h"

#include <pith/detail/abi.h>

typedef pith_status entry_function(pith_queue *queue, const pith_policy *policy, void *const *arguments);

/* A struct is a value or a result of type 0, and passes as bytes. */
typedef struct {
    enum { VALUE, READ, WRITTEN, RESULT } role;
    pith_type type;
    Py_ssize_t bytes;
    const char *name;
    int place; /* among a call's arguments */
} parameter;

typedef struct {
    PyObject ob_base;
    entry_function *entry;
    PyObject *definition; /* which owns the queue and the names */
    PyObject *queue;      /* for arrays on the host; None if Python must convert the arguments or results */
    const char *name;
    int dimensions, count, results;
    parameter parameters[PITH_MAX_PARAMETERS_];
} launcher;

static PyObject *new_launcher(PyTypeObject *type, PyObject *arguments, PyObject *keywords)
{
    (void)keywords;
    OWNED *made = PyType_GenericAlloc(type, 0);
    launcher *l = (launcher *)made;
    PyObject *address, *parameters;
    if (!l || !PyArg_ParseTuple(arguments, "sOiO!O", &l->name, &address, &l->dimensions, &PyTuple_Type,
                                &parameters, &l->queue))
        return NULL;
    l->definition = Py_NewRef(arguments);
    l->entry = (entry_function *)PyLong_AsVoidPtr(address);
    for (; l->count < PyTuple_Size(parameters) && l->count < PITH_MAX_PARAMETERS_; ++l->count) {
        parameter *p = &l->parameters[l->count];
        if (!PyArg_ParseTuple(PyTuple_GetItem(parameters, l->count), "siin", &p->name, &p->role, &p->type,
                              &p->bytes))
            return NULL;
        p->place = 1 + l->count - l->results;
        l->results += p->role == RESULT;
    }
    return PyErr_Occurred() ? NULL : Py_NewRef(made);
}

static void free_launcher(PyObject *self)
{
    Py_XDECREF(((launcher *)self)->definition);
    free_object(self);
}

/* ---- The range ---- */

static bool read_whole(PyObject *number, pith_index *value)
{
    return (*value = PyLong_AsLongLong(number)) != -1 || !PyErr_Occurred();
}

static bool read_attribute(PyObject *object, const char *name, pith_index *value)
{
    OWNED *number = PyObject_GetAttrString(object, name);
    return number && read_whole(number, value);
}

/* Python's range is empty where Pith's would be an error. */
static bool read_span(PyObject *span, pith_index ends[2])
{
    pith_index step;
    if (!PyRange_Check(span))
        return read_whole(span, &ends[1]);
    if (!read_attribute(span, "start", &ends[0]) || !read_attribute(span, "stop", &ends[1]) ||
        !read_attribute(span, "step", &step))
        return false;
    ends[1] = ends[1] < ends[0] ? ends[0] : ends[1];
    return step == 1 || PyErr_Format(PyExc_ValueError, "a range must have a step of 1, not %ld", step);
}

static bool read_policy(const launcher *l, PyObject *over, pith_policy *policy)
{
    const bool is_tuple = PyTuple_Check(over);
    const Py_ssize_t given = is_tuple ? PyTuple_Size(over) : 1;
    if (l->dimensions == 0) {
        long long teams = 0;
        int size = PITH_AUTO, lanes = 1;
        if (!(is_tuple ? PyArg_ParseTuple(over, "L|ii:league", &teams, &size, &lanes)
                       : PyArg_Parse(over, "L", &teams)))
            return false;
        *policy = pith_vectorized(pith_league(teams, size), lanes);
        return true;
    }
    if (given != l->dimensions)
        return PyErr_Format(PyExc_TypeError, "%s runs over %d dimensions, not %zd", l->name, l->dimensions,
                            given);
    pith_index e[PITH_MAX_RANK][2] = {0};
    for (int d = 0; d < given; ++d)
        if (!read_span(is_tuple ? PyTuple_GetItem(over, d) : over, e[d]))
            return false;
#define ENDS(d) e[d][0], e[d][1]
    *policy = given == 1   ? pith_range(ENDS(0))
              : given == 2 ? pith_range_2d(ENDS(0), ENDS(1))
              : given == 3 ? pith_range_3d(ENDS(0), ENDS(1), ENDS(2))
              : given == 4 ? pith_range_4d(ENDS(0), ENDS(1), ENDS(2), ENDS(3))
              : given == 5 ? pith_range_5d(ENDS(0), ENDS(1), ENDS(2), ENDS(3), ENDS(4))
                           : pith_range_6d(ENDS(0), ENDS(1), ENDS(2), ENDS(3), ENDS(4), ENDS(5));
    return true;
}

/* ---- Values ---- */

/* An integer is narrowed by keeping its first bytes. */
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the bytes must rise");

static bool read_integer(const parameter *p, PyObject *given, void *to)
{
    OWNED *number = PyNumber_Index(given);
    const bool is_signed = (p->type - PITH_I8) % 2 == 0;
    const int spare = 64 - 8 * (int)p->bytes;
    const uint64_t bits = !number     ? 0
                          : is_signed ? (uint64_t)PyLong_AsLongLong(number)
                                      : PyLong_AsUnsignedLongLong(number);
    if (PyErr_Occurred())
        return false;
    memcpy(to, &bits, (size_t)p->bytes);
    return bits == (is_signed ? (uint64_t)((int64_t)(bits << spare) >> spare) : bits << spare >> spare) ||
           PyErr_Format(PyExc_OverflowError, "'%s' is %s, which cannot hold %S", p->name,
                        pith_type_name(p->type), number);
}

static bool read_value(const parameter *p, PyObject *given, void *to)
{
    if (!p->type) {
        const char *bytes = PyBytes_AsString(given);
        return bytes && (PyBytes_Size(given) == p->bytes
                             ? memcpy(to, bytes, (size_t)p->bytes)
                             : PyErr_Format(PyExc_ValueError, "'%s' has another size", p->name));
    }
    if (p->type < PITH_F32)
        return read_integer(p, given, to);
    const bool is_complex = p->type >= PITH_CF32;
    OWNED *number = is_complex ? PyObject_CallFunction((PyObject *)&PyComplex_Type, "Oi", given, 0) : NULL;
    if (is_complex && !number)
        return false;
    const double parts[] = {number ? PyComplex_RealAsDouble(number) : PyFloat_AsDouble(given),
                            number ? PyComplex_ImagAsDouble(number) : 0};
    const float narrow[] = {(float)parts[0], (float)parts[1]};
    memcpy(to, p->type == PITH_F32 || p->type == PITH_CF32 ? (const void *)narrow : parts, (size_t)p->bytes);
    return !PyErr_Occurred();
}

static PyObject *result_from(const parameter *p, const void *at)
{
    if (p->type >= PITH_I8 && p->type < PITH_F32) {
        const int spare = 64 - 8 * (int)p->bytes;
        uint64_t bits = 0;
        memcpy(&bits, at, (size_t)p->bytes);
        return (p->type - PITH_I8) % 2 ? PyLong_FromUnsignedLongLong(bits)
                                       : PyLong_FromLongLong((int64_t)(bits << spare) >> spare);
    }
    const float *narrow = at;
    const double *wide = at;
    return p->type == PITH_F32    ? PyFloat_FromDouble(*narrow)
           : p->type == PITH_F64  ? PyFloat_FromDouble(*wide)
           : p->type == PITH_CF32 ? PyComplex_FromDoubles(narrow[0], narrow[1])
           : p->type == PITH_CF64 ? PyComplex_FromDoubles(wide[0], wide[1])
                                  : PyBytes_FromStringAndSize(at, p->bytes);
}

/* ---- A launch ---- */

typedef struct {
    int count;
    PyObject *views[PITH_MAX_PARAMETERS_], *queues[PITH_MAX_PARAMETERS_]; /* of the arrays, and else NULL */
    void *arguments[PITH_MAX_PARAMETERS_];
    queue_object *queue;
    PyTypeObject *asked; /* of an array whose library's current stream is that queue's */
    bool is_chosen, must_wait;
    _Alignas(PITH_MAX_ALIGNMENT_) char values[PITH_MAX_VALUE_BYTES_ + PITH_MAX_REDUCER_BYTES_ +
                                              PITH_MAX_PARAMETERS_ * PITH_MAX_ALIGNMENT_];
} launch;

static void launch_drop(launch *c)
{
    for (int k = 0; k < c->count; ++k) {
        Py_XDECREF(c->views[k]);
        Py_XDECREF(c->queues[k]);
    }
}

/* None for the host's memory, which any queue on a CPU can use. A library is asked for its stream once for
 * all the arrays that are known to be on the chosen device. */
static PyObject *own_queue(launch *c, int k, PyObject *array)
{
    bool is_there;
    if (PyObject_TypeCheck(array, view_type)) {
        const view_object *v = (view_object *)array;
        if (!v->source || !v->queue->stream)
            return Py_NewRef(pith_view_describe(v->view)->host_memory ? Py_None : (PyObject *)v->queue);
        array = v->source;
        is_there = Py_TYPE(array) == c->asked && v->queue->device == c->queue->device;
    } else {
        is_there = Py_TYPE(array) == c->asked && (c->views[k] = known_view(c->queue->device, array));
    }
    if (is_there)
        return Py_NewRef((PyObject *)c->queue);
    PyObject *own = PyObject_CallFunctionObjArgs(queue_for, array, NULL);
    if (own && own != Py_None && (!c->is_chosen || own == (PyObject *)c->queue) &&
        !((queue_object *)own)->must_wait)
        c->asked = Py_TYPE(array);
    return own;
}

/* The first array that is not on the host decides. */
static bool choose_queue(const launcher *l, launch *c, PyObject *given)
{
    for (const parameter *p = l->parameters; c->count < l->count; ++p) {
        const int k = c->count++;
        c->views[k] = c->queues[k] = NULL;
        if (p->role != READ && p->role != WRITTEN)
            continue;
        if (!(c->queues[k] = own_queue(c, k, PyTuple_GetItem(given, p->place))))
            return false;
        if (c->queues[k] == Py_None)
            continue;
        c->queue = c->is_chosen ? c->queue : (queue_object *)c->queues[k];
        c->is_chosen = true;
        c->must_wait |= c->queue != (queue_object *)c->queues[k] || c->queue->must_wait;
    }
    return true;
}

static bool read_array(const launcher *l, launch *c, int k, PyObject *given)
{
    const parameter *p = &l->parameters[k];
    const queue_object *own = c->queues[k] == Py_None ? NULL : (queue_object *)c->queues[k];
    if (own ? own->device != c->queue->device : !pith_device_describe(c->queue->device->device)->host_memory)
        return PyErr_Format(PyExc_ValueError, "%s: '%s' is not on %s; pith.array copies it there", l->name,
                            p->name, pith_device_describe(c->queue->device->device)->name);
    const bool is_ordered = own == c->queue && !own->must_wait;
    if (own && !is_ordered && PyObject_TypeCheck(given, view_type) && ((view_object *)given)->source)
        given = ((view_object *)given)->source;
    if (!c->views[k])
        c->views[k] = view_of(given, c->queue, p->name, is_ordered);
    const view_object *v = (view_object *)c->views[k];
    if (!v)
        return false;
    const pith_type type = pith_view_describe(v->view)->type;
    if (type != p->type)
        return PyErr_Format(PyExc_TypeError, "%s: '%s' must hold %s, not %s", l->name, p->name,
                            pith_type_name(p->type), pith_type_name(type));
    c->arguments[k] = v->view;
    return p->role == READ || !v->is_read_only ||
           PyErr_Format(PyExc_ValueError, "%s: '%s' is written, but the array is read-only", l->name,
                        p->name);
}

static bool read_arguments(const launcher *l, launch *c, PyObject *given)
{
    char *next = c->values;
    for (int k = 0; k < l->count; ++k) {
        const parameter *p = &l->parameters[k];
        PyObject *own = p->role == RESULT ? Py_None : PyTuple_GetItem(given, p->place);
        c->arguments[k] = next;
        if (c->queues[k] ? !read_array(l, c, k, own) : p->role == VALUE && !read_value(p, own, next))
            return false;
        next += c->queues[k]
                    ? 0
                    : (p->bytes + PITH_MAX_ALIGNMENT_ - 1) / PITH_MAX_ALIGNMENT_ * PITH_MAX_ALIGNMENT_;
    }
    return true;
}

static PyObject *results_of(const launcher *l, const launch *c)
{
    OWNED *all = l->results > 1 ? PyTuple_New(l->results) : Py_NewRef(Py_None);
    for (int k = 0, place = 0; all && place < l->results; ++k) {
        if (l->parameters[k].role != RESULT)
            continue;
        PyObject *result = result_from(&l->parameters[k], c->arguments[k]);
        if (!result || l->results == 1)
            return result;
        PyTuple_SetItem(all, place++, result);
    }
    return Py_XNewRef(all);
}

/* `queue` is for arrays on the host. The tuple has the range, and all parameters but the reducers. */
static PyObject *run(const launcher *l, PyObject *queue, PyObject *given)
{
    if (PyTuple_Size(given) != 1 + l->count - l->results || !Py_IS_TYPE(queue, queue_type))
        return PyErr_Format(PyExc_TypeError, "%s takes a range and %d more arguments, but got %zd in all",
                            l->name, l->count - l->results, PyTuple_Size(given));
    __attribute__((cleanup(launch_drop))) launch c;
    c.count = 0;
    c.queue = (queue_object *)queue;
    c.asked = NULL;
    c.is_chosen = c.must_wait = false;
    pith_policy policy;
    if (!read_policy(l, PyTuple_GetItem(given, 0), &policy) || !choose_queue(l, &c, given) ||
        !read_arguments(l, &c, given) || !take_turn(c.queue) ||
        raised(UNLOCKED(l->entry(c.queue->queue, &policy, c.arguments))))
        return NULL;
    for (int k = 0; k < c.count; ++k)
        if (c.views[k] && !keep_while_in_use((view_object *)c.views[k]))
            return NULL;
    return c.must_wait && !wait_for(c.queue->device) ? NULL : results_of(l, &c);
}

static PyObject *run_method(PyObject *self, PyObject *arguments)
{
    PyObject *queue, *given;
    return PyArg_ParseTuple(arguments, "OO!", &queue, &PyTuple_Type, &given)
               ? run((launcher *)self, queue, given)
               : NULL;
}

/* A call through Python would add a fifth to a launch, so only those that need it take that way. */
static PyObject *call(PyObject *self, PyObject *arguments, PyObject *keywords)
{
    const launcher *l = (launcher *)self;
    if (l->queue != Py_None && !(keywords && PyDict_Size(keywords)))
        return run(l, l->queue, arguments);
    OWNED *method = PyObject_GetAttrString(self, "_call");
    return method ? PyObject_Call(method, arguments, keywords) : NULL;
}

PyType_Spec launcher_spec = {
    "pith._native.Launcher", sizeof(launcher), 0, Py_TPFLAGS_BASETYPE,
    (PyType_Slot[]){{Py_tp_new, new_launcher},
                    {Py_tp_dealloc, free_launcher},
                    {Py_tp_call, call},
                    {Py_tp_methods, (PyMethodDef[]){{"_run", run_method, .ml_flags = METH_VARARGS}, {0}}},
                    {0}}};
