/* Runs random loop kernels on a device and as plain C, and compares all the memory that they could write.
 * loop_program.py prints the tables that describe them. */
#ifndef LOOP_HARNESS_H
#define LOOP_HARNESS_H

#include <pith/pith.h>

enum { MOST_AXES = 4, MOST_ARGUMENTS = 32 };

typedef enum fill {
    ORDINARY, /* integers of every size, and reals between -2 and 2 */
    SPECIAL,  /* reals with many ties, both zeros, infinities and NaN; in some launches, of one sign */
    WHOLE,    /* whole numbers from `low` to `high` */
    HOLES     /* the same, but a quarter are 2^40 */
} fill;

/* A view, or a reducer's results. */
typedef struct loop_array {
    const char *name;
    pith_type type;
    const char *codes; /* the scalars of an element, as in Python's struct */
    fill fill;
    int low;
    const void *identity; /* of a reducer; NULL for a view */
    bool order_matters;   /* so the check device gives the expected result, and plain C does not */
} loop_array;

/* An array in one launch: a slice of a whole that is its own, or that of the earlier array `owner`. */
typedef struct loop_placement {
    int owner, high;
    bool column_major;
    pith_shape whole;
    pith_index first[PITH_MAX_RANK], step[PITH_MAX_RANK], extent[PITH_MAX_RANK];
} loop_placement;

typedef struct loop_launch {
    const char *text;
    pith_index begin[MOST_AXES], end[MOST_AXES], tile[3], grain;
    bool tiled, large;
    const int64_t *numbers;
    const loop_placement *placements;
} loop_launch;

typedef struct plain_view {
    void *data;
    int rank;
    pith_index extent[PITH_MAX_RANK], stride[PITH_MAX_RANK];
} plain_view;

typedef void plain_iteration(const pith_index *indices, const int64_t *numbers, const plain_view *arrays);

/* Each of `arrays` is a pith_view, or the place for a reducer's results. */
typedef pith_status loop_launcher(pith_queue *queue, pith_policy policy, const int64_t *numbers,
                                  void *const *arrays);

typedef struct loop_kernel {
    uint64_t seed;
    int rank, array_count, launch_count;
    const loop_array *arrays;
    const loop_launch *launches;
    loop_launcher *launcher;
    plain_iteration *plain;
} loop_kernel;

/* "serial" and "openmp" are opened once for each instruction set that the processor has, unless PITH_ISA
 * names one. Exits with 77 if there is no such device, and with 1 after any other error. */
void open_devices(const char *name);
void close_devices(void);

/* Prints one line: the first difference, or nothing. A launch that faults, or takes a minute, is named on
 * stderr, and its signal ends the program. */
void compare_kernel(const loop_kernel *kernel);

#endif
