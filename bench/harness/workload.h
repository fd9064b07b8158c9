/* What a workload declares, and what its functions may ask of the harness. docs/workloads.md shows a whole
 * one. Parameters and arrays go by name; a name that was not declared is a bug, and aborts. */
#ifndef HARNESS_WORKLOAD_H
#define HARNESS_WORKLOAD_H

#include "harness/random.h"
#include "runtime/core/scoped.h"
#include "support/interval.h"
#include "support/outcome.h"

#include <pith/pith.h>
#include <string.h>

enum { MAX_PARAMETERS = 16, MAX_CHOICES = 8, MAX_ARRAYS = 16, MAX_PHASES = 64 };

typedef struct problem problem;   /* a workload with its parameters' values and its arrays on the host */
typedef struct array array;       /* one of those arrays */
typedef struct trial trial;       /* a problem on a device */
typedef struct findings findings; /* what a check has found wrong */

/* ---- Declaring a workload ---- */

typedef enum preset { SMALL, MEDIUM, LARGE, PRESETS } preset;

/* A number in a range, or one of several words. The one named "variant" also selects arrays. */
typedef struct parameter {
    const char *name, *meaning;
    interval range;
    double presets[PRESETS];
    const char *choices[MAX_CHOICES]; /* the default first */
} parameter;

/* Part of an input, [begin, end) along its first axis, for a generator to fill. */
typedef struct portion {
    const problem *problem; /* the inputs declared earlier are complete */
    void *data;             /* the whole array */
    pith_index begin, end;
    random_stream random; /* the array's own */
} portion;

/* A WORK array is the driver's own: it lives on the device and is never loaded, saved or checked. */
typedef enum direction { INPUT = 1, OUTPUT = 2, IN_OUT = INPUT | OUTPUT, WORK = 4 } direction;

typedef struct array_spec {
    const char *name;
    direction direction;
    pith_type type;
    const char *shape[PITH_MAX_RANK]; /* each a number, a parameter or a formula */
    const char *variants;             /* "copy scale" if only those have it; others may declare it anew */
    bool on_host;                     /* it stays in host memory on every back end */
    interval uniform;                 /* an input is drawn from this, */
    void (*generate)(portion part);   /* or made by this, on several threads at once */
    interval valid;                   /* what a given input may hold */
} array_spec;

/* An extent that is computed. */
typedef struct formula {
    const char *text; /* as the shapes spell it */
    pith_index (*value)(const problem *p);
    const char *determines; /* the parameter, if any, that a given array sets; the value must rise with it */
} formula;

/* Of one repetition. A workload that measures launches also counts those. */
typedef struct cost {
    double bytes, operations, launches;
} cost;

typedef struct rgb {
    uint8_t red, green, blue;
} rgb;

/* How to draw the outputs. */
typedef struct picture {
    const char *width, *height; /* parameters, which `scale` turns into pixels */
    int scale;
    void (*paint)(const problem *p, pith_index row, rgb *pixels); /* one row, which starts out black */
} picture;

/* Compares every output with the reference. */
typedef void checker(const problem *p, findings *found);

/* Each table ends with {0}. */
typedef struct workload {
    const char *name, *summary, *pattern;
    enum { MEMORY_BOUND, COMPUTE_BOUND, LATENCY_BOUND } bound;
    const parameter *parameters;
    const array_spec *arrays;
    cost (*cost)(const problem *p); /* asked after a trial, so it may depend on the arrays */
    pith_status (*run)(trial *t);   /* one repetition; the harness fences after it */
    checker *check;

    /* The rest is optional. */
    const formula *formulas;
    const char *limit; /* a condition on several parameters, in words and as a function */
    bool (*within_limit)(const problem *p);
    outcome (*validate)(const problem *p); /* what `valid` cannot say about given inputs */
    pith_status (*prepare)(trial *t);      /* once per device, outside the timing */
    pith_status (*clear)(trial *t);        /* sets the elements of outputs that `run` leaves alone; untimed */
    void (*release)(trial *t);             /* frees its `state`, which `prepare` may have left unfinished */
    picture picture;
} workload;

/* ---- Reading a problem ---- */

pith_index whole(const problem *p, const char *name);
double real(const problem *p, const char *name);
bool is_variant(const problem *p, const char *variant);

/* The elements of an input, as they were before any repetition. */
const void *input(const problem *p, const char *name);

/* For `validate`: refuses a given input with a value outside `valid` in one column of its last axis. */
enum { EVERY_COLUMN = -1 };
outcome require_values(const problem *p, const char *name, pith_index column, interval valid);

static inline pith_index divide_up(pith_index count, pith_index size)
{
    return (count + size - 1) / size;
}

/* ---- Running it ---- */

/* A part of a repetition that the driver times by itself: calls that each move the same number of bytes. */
typedef struct phase {
    const char *name; /* a literal; NULL ends a list */
    pith_index bytes;
    double seconds; /* per call */
} phase;

struct trial {
    const problem *problem;
    pith_queue *queue;
    const pith_device_info *device;
    pith_view *views[MAX_ARRAYS], *packed[MAX_ARRAYS]; /* read these through the functions below */
    pith_view *initial[MAX_ARRAYS];                    /* the harness's copies of in-out arrays */
    phase *phases;
    void *state; /* the driver's own */
};

/* What a driver may choose by device. The check device and OpenCL on a CPU take a GPU's kernels, which tests
 * them, at a CPU's sizes. */
typedef enum tuning {
    PLAIN_KERNELS, /* serial, whose results the tuned kernels of other devices must repeat */
    CPU_KERNELS,   /* a team is one thread, on host memory: serial and openmp */
    WARP_KERNELS,  /* a member has several lanes: NVIDIA's GPUs and check */
    GPU_SIZES      /* it takes thousands of threads to fill: any GPU */
} tuning;

static inline bool suits(const trial *t, tuning choice)
{
    if (choice == PLAIN_KERNELS)
        return strcmp(t->device->backend, "serial") == 0;
    if (choice == CPU_KERNELS)
        return t->device->host_memory;
    return choice == WARP_KERNELS ? t->device->max_vector_length > 1 : t->device->is_gpu;
}

/* An array where the kernels can use it. */
pith_view *view_of(const trial *t, const char *name);

/* The same memory as a row of as many whole `type`s as fit, for wide loads. The trial owns the view. If it
 * cannot be made this is NULL, which any launch refuses. */
pith_view *packed_view_of(trial *t, const char *name, pith_type type);

/* The elements of an output declared `on_host`. */
void *host_output(const trial *t, const char *name);

/* Each repetition reports the same phases, fewer than MAX_PHASES. The result has the least time of each. */
void report_phase(trial *t, phase timed);

/* ---- Checking it, from any number of threads ---- */

const array *output(const problem *p, const char *name);

/* Its elements, for a check that depends on them. Devices can then share a pass of the reference only if
 * their outputs are equal. */
const void *output_elements(const problem *p, const char *name);

/* Zeroed memory for a reference to work in, which it frees. NULL if there is none; the check has then failed.
 */
void *reference_memory(findings *found, pith_index count, size_t size);

/* For a check that reads the outputs, and so runs for each device: `count` elements that `compute` makes from
 * the inputs alone, once for all devices. The harness frees them. One call to a check; NULL as above. */
typedef void reference(const problem *p, void *values);
const void *reference_once(findings *found, pith_index count, size_t size, reference *compute);

/* Element i, counted in row-major order, must be finite and within `tolerance` of `expected`. */
void expect_near(findings *found, const array *a, pith_index i, double expected, double tolerance);

/* Element i of an integer array must equal `expected`. */
void expect_equal(findings *found, const array *a, pith_index i, int64_t expected);

/* Element i is wrong unless `holds`, which is returned. `rule` completes "a[i] is 3, but ...". */
bool expect_that(findings *found, const array *a, pith_index i, bool holds, const char *rule);

#endif
