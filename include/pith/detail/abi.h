/* What a generated unit and the library tell each other. Units are compiled into users' programs, so a
 * change here needs a new PITH_ABI_. That is also the version of the shared library, and a launch refuses a
 * unit with another. */
#ifndef PITH_DETAIL_ABI_H
#define PITH_DETAIL_ABI_H

#include <pith/detail/axis.h>
#include <pith/detail/callbacks.h>
#include <pith/detail/grid.h>
#include <pith/detail/order.h>
#include <pith/policy.h>
#include <pith/view.h>

#define PITH_ABI_ 2

#define PITH_MAX_PARAMETERS_ 64
#define PITH_MAX_VALUE_BYTES_ 3072
#define PITH_MAX_REDUCER_BYTES_ 4096
#define PITH_SMALL_REDUCER_ 64 /* bytes that a CPU keeps in registers */
#define PITH_MAX_ALIGNMENT_ 128
#define PITH_MAX_SIZES_ 48
#define PITH_MAX_SWEEPS_ 6

typedef enum pith_pattern_ { PITH_PATTERN_RANGE_, PITH_PATTERN_SCAN_, PITH_PATTERN_TEAM_ } pith_pattern_;

typedef enum pith_role_ {
    PITH_ROLE_VALUE_,
    PITH_ROLE_FIXED_,
    PITH_ROLE_IN_,
    PITH_ROLE_OUT_,
    PITH_ROLE_INOUT_,
    PITH_ROLE_SCRATCH_,
    PITH_ROLE_REDUCER_,
    PITH_ROLE_UNUSED_ /* a field of a struct of views that the kernel never names, or a constant of ONE_OF */
} pith_role_;

/* How a CPU treats the copies of a view that the kernel only updates atomically, as arrays of numbers of one
 * `size`. */
typedef struct pith_copies_ {
    int size;
    void (*fill)(void *copy, pith_index count);
    void (*join)(void *restrict copy, const void *other, pith_index count);
    void (*deliver)(void *view, const void *copy, pith_index count);
} pith_copies_;

/* An integer that a GPU gains from knowing: part of a VALUE, or of a view's axes. */
typedef struct pith_size_ {
    int parameter, offset, bytes;
    bool in_layout;
} pith_size_;

/* What the build step has found that bears on how a range is cut up. All zero if it found nothing. */
typedef struct pith_shape_ {
    int rows, lanes;    /* that run in step through the body's loops */
    int dense_bytes;    /* of the widest element, if neighbouring iterations always reach neighbouring ones */
    int streamed_bytes; /* of an element of each view that they reach so */
    bool in_step, has_loops, stores_in_loops;
    bool is_heavy;      /* the body has more than a few operations */
    bool has_records;   /* neighbouring iterations reach elements of some view that lie a fixed way apart, */
    bool is_strided;    /* or far apart, */
    bool transposes;    /* and neighbouring rows then reach neighbouring ones */
    bool stores_across; /* the distant ones are stored */
} pith_shape_;

typedef struct pith_parameter_ {
    const char *name, *type_name;
    pith_role_ role;
    pith_type scalar; /* 0 for a struct */
    int size, alignment;
    int rank; /* 0 for a plain pointer */
    bool aliased;
    /* What the build step has proved about a view. Over a range of rank 1, iteration i reaches elements near
     * `pace` times i, unless that is 0; and an `overwritten` view has element i assigned, and nothing else
     * done with it. No two iterations touch one element of an `exclusive` view. Every access is aligned to
     * `granule` bytes, and a multiple of them. */
    int pace, granule;
    bool overwritten, exclusive;
    const pith_copies_ *copies; /* or NULL */
    int gathered_bytes;         /* the like on a GPU: of one number, or 0 */
    int scattered_bytes;        /* of one real of a SCATTER view, or 0 */
    int staged_bytes;           /* of an iteration's record, if CUDA may move it through scratch */
    int elements, offset;       /* of a reducer; `offset` is in the struct that holds one value of each */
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

    void *value;      /* the reducers' struct: a chunk's or team's result, or a scan's running total */
    pith_index first; /* for an ordered scan, `value` is an array, and this the index of its first element */
    void *lanes;      /* PITH_CHUNK_LANES_ of each reducer */
    pith_index lane, lane_step[2]; /* the lane of `begin`, and how it moves with the two outer indices */
    bool opens, closes;            /* start the lanes before the terms; join them into `value` after */
    bool has_copies; /* the arguments are this thread's own copies of the views that may have one */
    bool fetches;    /* the views are too large for the cores' own caches */
    bool last;       /* a scan's writing pass */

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

typedef struct pith_span_ {
    pith_index first, count;
} pith_span_;

/* What a kernel's subscripts are tested against, before each launch of at least one index. */
typedef struct pith_launch_facts_ {
    const struct pith_kernel_ *kernel;
    const void *const *arguments;
    const pith_index *begin, *end;                /* by dimension, from the first */
    const pith_axis_ *axes[PITH_MAX_PARAMETERS_]; /* of a view */
    const pith_span_ *held[PITH_MAX_PARAMETERS_]; /* the subscripts that it has elements for */
    pith_index bytes[PITH_MAX_PARAMETERS_];       /* of a view, a piece of scratch or a reducer */
} pith_launch_facts_;

typedef pith_status pith_launch_check_(const pith_launch_facts_ *launch);

/* An index or a counter that goes from `low` to `high`, and moves an access by `bytes` each time. */
typedef struct pith_sweep_ {
    pith_index bytes, low, high;
} pith_sweep_;

/* Bytes that a launch may touch: `length` of them from `first`, moved by each sweep. The first sweep is that
 * of the outermost index. */
typedef struct pith_reach_ {
    int parameter;
    bool writes, may_wrap; /* if so, the subscripts are right only modulo 2^32 */
    pith_index first, length;
    int sweep_count;
    const pith_sweep_ *sweeps;
} pith_reach_;

typedef void pith_reach_visitor_(void *context, const pith_reach_ *reach);

typedef struct pith_kernel_ {
    int abi; /* this and the name come first in every version */
    const char *name;
    const char *entry; /* how the names of its entry points on a GPU begin */
    pith_pattern_ pattern;
    int dimensions, rank; /* of its range, and of the range that runs; see outer.h */
    int parameter_count;
    const pith_parameter_ *parameters;

    int value_size; /* of the reducers' struct; 0 if there are none */
    void (*start)(void *value);
    void (*join)(void *value, const void *later);
    void (*finish)(void *value);
    /* Of a scan whose order shows in its results; see term_scan.h. */
    void (*sum_up)(void *terms, int count);
    void (*hand_down)(void *terms, int count, const void *before);

    pith_loop_function_ *loops[PITH_LOOPS_];
    pith_launch_check_ *cpu_check, *gpu_check; /* or NULL */
    /* Visits all that a CPU may touch of the views that have a bit in `listed_views`, if there are any. */
    void (*footprint)(const pith_launch_facts_ *launch, pith_reach_visitor_ *visit, void *context);
    uint64_t listed_views;
    /* For a range of several dimensions: the element of view `k` that the first iteration of the work
     * reaches, for each view with a `pace`, which is then 1. */
    pith_index (*locate)(const pith_work_ *work, int k);
    pith_shape_ cpu_shape, gpu_shape;
    int size_count;
    const pith_size_ *sizes;
    bool scatters;       /* some parameter has `scattered_bytes` */
    bool has_one_member; /* in a team, or else the order of its terms would depend on their number */
    bool light;          /* the body is a few cheap operations */
    bool lanes_differ;   /* the vector part of a loop may round otherwise than its scalar rest */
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
/* The same for a kernel that `scatters`. */
PITH_API pith_status pith_launch_scattering_(const pith_kernel_ *kernel, pith_queue *queue,
                                             const pith_policy *policy, const void *const *arguments,
                                             bool into);

/* Each sets the message about parameter `k`, and returns PITH_ERROR_ARGUMENT. With a `dimension` of -1,
 * `reached` is in bytes. */
PITH_API pith_status pith_refuse_subscript_(const pith_launch_facts_ *launch, int k, int dimension,
                                            pith_index reached, const char *site);
PITH_API pith_status pith_refuse_race_(const pith_launch_facts_ *launch, int k, int dimension,
                                       pith_index first, pith_index distance, const char *write,
                                       const char *read);
PITH_API pith_status pith_refuse_choice_(const pith_kernel_ *kernel, int k, pith_index given,
                                         const char *choices);

/* The same for what a binding finds wrong in its own language's terms. */
PITH_API pith_status pith_refuse_for_binding_(const char *cause);

/* What a binding makes of a range or league that was not given in integers. A launch refuses it. */
PITH_API pith_policy pith_mistyped_policy_(void);

#endif
