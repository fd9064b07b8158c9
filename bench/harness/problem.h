/* A problem is built in this order, and may be released at any point:
 *
 *   problem_of, set_parameter (parameters.h), problem_give, problem_settle (shapes.h),
 *   require_room (memory.h), problem_fill (inputs.h)
 *
 * Until it is given an array it owns nothing and may be copied. */
#ifndef HARNESS_PROBLEM_H
#define HARNESS_PROBLEM_H

#include "harness/workload.h"
#include "support/text.h"

/* An array's elements in host memory. */
typedef struct host_copy {
    pith_view *view;
    void *data;
} host_copy;

struct array {
    const array_spec *spec;
    pith_shape shape;
    host_copy before, after; /* an input has the first, an output the second */
    char *origin;            /* the file that an input came from; NULL if it is generated */
};

struct problem {
    const workload *workload;
    double values[MAX_PARAMETERS]; /* a word is its place among the choices */
    bool stated[MAX_PARAMETERS];   /* no longer a preset, so a given array has to agree with it */
    array arrays[MAX_ARRAYS];      /* by their place in the workload's table; see next_array */
    _Atomic bool *outputs_read;    /* if not NULL, output_elements sets it */
};

/* Every parameter has its preset value. */
problem problem_of(const workload *w, preset size);

void problem_release(problem *p);
static inline void problem_drop(problem *p)
{
    problem_release(p);
}

int parameter_place(const workload *w, const char *name); /* -1 if there is none */
int choice_count(const parameter *declared);              /* 0 for a number */
const char *variant_of(const problem *p);                 /* "" if the workload has no variants */

/* Finds the input of this name in the problem's variant, or refuses with the nearest. */
outcome find_input(problem *p, const char *name, array **found);

/* Makes a row-major host view of the array's type its contents. The problem takes the view, even on
 * failure. */
outcome problem_give(array *a, pith_view *view, const char *origin);

/* The place of the variant's next array after place `previous` that has one of `directions`; -1 if none. */
int next_array(const problem *p, int previous, unsigned directions);

enum { EVERY_ARRAY = IN_OUT | WORK };
#define FOR_ARRAYS(k, p, directions) \
    for (int k = next_array(p, -1, directions); (k) >= 0; (k) = next_array(p, k, directions))

/* The place of the variant's array of this name, which must exist. */
int array_place(const problem *p, const char *name, unsigned directions);

int declared_rank(const array_spec *spec);
pith_index array_count(const array *a);
double array_bytes(const array *a);                  /* cannot overflow */
phrase declared_shape(const array_spec *spec);       /* "(rows, cols)" */
phrase element_phrase(const array *a, pith_index i); /* "y[2, 7]" */

#endif
