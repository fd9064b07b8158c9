/* What a generated unit and the library tell each other. Units are compiled into users' programs, so a
 * change here needs a new PITH_ABI_. That is also the version of the shared library, and a launch refuses a
 * unit with another. */
#ifndef PITH_DETAIL_ABI_H
#define PITH_DETAIL_ABI_H

#include <pith/policy.h>
#include <pith/detail/axis.h>
#include <pith/detail/callbacks.h>
#include <pith/detail/order.h>
#include <pith/view.h>

#define PITH_ABI_ 2

#define PITH_MAX_PARAMETERS_ 32
#define PITH_MAX_VALUE_BYTES_ 3072
#define PITH_MAX_REDUCER_BYTES_ 1024

typedef enum pith_pattern_ { PITH_PATTERN_RANGE_, PITH_PATTERN_SCAN_, PITH_PATTERN_TEAM_ } pith_pattern_;

typedef enum pith_role_ {
    PITH_ROLE_VALUE_,
    PITH_ROLE_FIXED_,
    PITH_ROLE_IN_,
    PITH_ROLE_OUT_,
    PITH_ROLE_INOUT_,
    PITH_ROLE_SCRATCH_,
    PITH_ROLE_REDUCER_
} pith_role_;

typedef struct pith_parameter_ {
    const char *name, *type_name;
    pith_role_ role;
    pith_type scalar; /* 0 for a struct */
    int size, alignment;
    int rank; /* 0 for a plain pointer */
    bool aliased;
    /* What the text of a kernel over a range of rank 1 proves about a view. Iteration i reaches elements near
     * `pace` times i, unless that is 0; and it may assign element i and do nothing else with the view. With
     * `at_index`, it is sure to read or write element i itself. */
    int pace;
    bool overwritten, at_index;
    int offset; /* of a reducer, in the struct that holds one value of each */
} pith_parameter_;

/* An argument as a CPU loop reads it. */
typedef struct pith_argument_ {
    const void *data;       /* a value, or a view's first element */
    const pith_axis_ *axes; /* of a view */
    pith_index offset;      /* of a piece of scratch */
} pith_argument_;

/* One call of a CPU loop. */
typedef struct pith_work_ {
    const pith_argument_ *arguments;
    pith_index begin[3], end[3]; /* a range of lower rank, or a league, uses the last dimensions */

    void *value; /* the reducers' struct: a chunk's or team's result, or a scan's running total */
    void *lanes; /* PITH_CHUNK_LANES_ of each reducer */
    pith_index lane, lane_step[2]; /* the lane of `begin`, and how it moves with the two outer indices */
    bool opens, closes;            /* start the lanes before the terms; join them into `value` after */
    bool last;                     /* a scan's writing pass */

    char *scratch;
    pith_index league_size;
    int team_rank, team_size, vector_rank, vector_length; /* read by the checked loop alone */
} pith_work_;

typedef void pith_loop_function_(const pith_work_ *work);

enum { PITH_LOOP_CHECKED_, PITH_LOOP_BASELINE_, PITH_LOOP_AVX2_, PITH_LOOP_AVX512_, PITH_LOOPS_ };

/* An assertion that device code reports by its number. */
typedef struct pith_assertion_ {
    uint32_t code;
    const char *text;
} pith_assertion_;

typedef struct pith_kernel_ {
    int abi; /* this and the name come first in every version */
    const char *name;
    pith_pattern_ pattern;
    int rank; /* of its range */
    int parameter_count;
    const pith_parameter_ *parameters;

    int value_size; /* of the reducers' struct; 0 if there are none */
    void (*start)(void *value);
    void (*join)(void *value, const void *later);
    void (*finish)(void *value);

    pith_loop_function_ *loops[PITH_LOOPS_];
    bool light;        /* the body is a few cheap operations */
    bool lanes_differ; /* the vector part of a loop may round otherwise than its scalar rest */
    bool has_atomics;  /* so several iterations may change one element */
    /* The variables of one run of the body and of its helpers. */
    pith_index cpu_private_bytes, gpu_private_bytes;

    uint64_t id; /* a hash of the device texts and of `contract` */
    bool contract;
    const char *cuda, *opencl;
    const pith_assertion_ *assertions; /* ends with a NULL text */
} pith_kernel_;

/* Each argument points to a value or a scratch count, or is a view, or is where a result goes: a view if
 * `into`, else host memory or NULL. */
PITH_API pith_status pith_launch_(const pith_kernel_ *kernel, pith_queue *queue, const pith_policy *policy,
                                  const void *const *arguments, bool into);

#endif
