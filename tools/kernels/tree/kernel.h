/* The kernels of a file, and what the analyses have found out about them. */
#ifndef PITH_TOOLS_KERNELS_TREE_KERNEL_H
#define PITH_TOOLS_KERNELS_TREE_KERNEL_H

#include "tree/plan.h"

/* Iteration i reaches only the `bytes` from i times that. It always stores the 32-bit words of the mask
 * `stored`, and never others. */
typedef struct {
    long bytes;
    uint32_t stored;
    bool is_read;
} own_record;

/* One argument of a launch. A struct of views gives one for each of its fields. */
typedef struct {
    const token *where;
    const char *name;      /* "x", or "f.rho" */
    const char *mode;      /* as it was written */
    const char *type_name; /* likewise */
    const type *type;      /* of a value or an element */
    pith_role_ role;
    int rank;
    bool aliased;
    int scattered_bytes; /* as in pith_parameter_ */
    long elements;       /* of a reducer that is an array, else 0 */
    reducer reducer;
    LIST(int64_t) choices; /* of ONE_OF */

    variable *variable, *layout; /* the body's; for a field, the whole struct and NULL */
    const field *field, *layout_field;

    int pace, granule; /* these four as in pith_parameter_ */
    bool overwritten, exclusive;
    bool is_exposed;   /* its address is compared, or turned into a number */
    own_record record; /* or all zero */
} parameter;

/* A kernel whose parameters have ONE_OF comes in a version for each choice of them. */
typedef struct {
    const token *where;
    const char *name;
    int version; /* from 1, or 0 if it is the only one */
    pith_pattern_ pattern;
    int rank;
    bool reduces;
    function *body; /* it takes the indices, `last` or the team, and then the parameters */
    LIST(parameter) parameters;

    struct findings *findings; /* analyse/accesses.h */
    bool light;                /* as in pith_kernel_ */
    bool calls_math;           /* a function of kernel/math.h */
    bool has_one_member;       /* as in pith_kernel_ */
    long private_bytes;
    long lane_bytes; /* more, which a lone member needs for its ordered reductions */

    plan on_cpu, on_gpu;
} kernel;

typedef struct {
    LIST(kernel) kernels;
    bool contract, native_math, fuses;
    const token *first; /* what came before it was included by the compiler's flags */
    const char
        *layout_tests; /* C that compiles after the file if its structs are laid out as the tree has them */
} kernel_file;

static inline bool is_view(const parameter *of)
{
    return of->role == PITH_ROLE_IN_ || of->role == PITH_ROLE_OUT_ || of->role == PITH_ROLE_INOUT_;
}

/* What PITH_VIEWS called the struct of which it is a field, or NULL. */
static inline const char *views_name(const parameter *of)
{
    return of->field ? text_of(of->variable->type->record->tag) : NULL;
}

/* Whether it is a short array reducer, for which a CPU keeps the lanes of each element together. */
static inline bool has_lanes_by_element(const parameter *of)
{
    return of->elements > 0 && is_number(of->type) &&
           of->elements * size_of(of->type) <= PITH_SMALL_REDUCER_ && !of->variable->address_taken;
}

static inline int number_of(const kernel *in, const parameter *of)
{
    return (int)(of - in->parameters.all);
}

static inline parameter_set set_of(const kernel *in, const parameter *of)
{
    return (parameter_set)1 << number_of(in, of);
}

static inline parameter_set scattered_views(const kernel *of)
{
    parameter_set views = 0;
    EACH(each, of->parameters)
        views |= each->scattered_bytes && is_view(each) ? set_of(of, each) : 0;
    return views;
}

#endif
