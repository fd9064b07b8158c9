/* What the passes of transform/ have made of a kernel, for a CPU or for a GPU. All zero leaves it as written.
 */
#ifndef PITH_TOOLS_KERNELS_TREE_PLAN_H
#define PITH_TOOLS_KERNELS_TREE_PLAN_H

#include "tree/node.h"

#include <pith/detail/abi.h>

/* For --explain. */
typedef struct {
    const token *where;
    const char *text;
} remark_on_line;

typedef LIST(remark_on_line) remarks;

/* A view that the body only updates by one kind of atomic, whose old values it ignores. Threads may then
 * update copies, which start from `identity` and are joined to the view at the end. */
typedef struct {
    int parameter;
    const char *operation; /* "add", "min" and so on */
    node *identity;
} gathering;

/* Each function takes the body's parameters; on a GPU, then a pointer to each gathered view's copy; and then
 * the integers that are named here. */
typedef struct plan {
    function *whole;    /* on a GPU, stands for the body */
    function *interior; /* see measure_interior; NULL if all of the range is interior */
    /* A gang takes (rows, lanes, stride, fetches). It runs so many iterations of the interior, whose last
     * indices lie `stride` apart. */
    function *full_gang; /* for a constant number of lanes */
    function *any_gang;  /* on a CPU, for any number */
    function *edge_gang; /* on a GPU, anywhere within (row_end, lane_begin, lane_end), which come first */
    function *merges;    /* whether rows of (width) iterations can run as one */
    function *locate;    /* the subscript of (parameter), for one of the `walked` views */
    parameter_set walked, overwritten; /* as `pace` and `overwritten` in pith_parameter_ */
    parameter_set fixed;               /* the one, if any, for whose small values a CPU has versions */
    parameter_set staged;              /* whose records a CUDA warp moves through scratch */
    function *fixed_body;              /* which they run */
    bool stays_scalar;                 /* the body does little but reach distant elements */
    bool has_quotients;                /* so the interior has many pieces */
    pith_shape_ shape;
    int widest_lanes;   /* that a CPU's gang may have; 0 for any number */
    long private_bytes; /* of a gang */
    LIST(gathering) gathered;
    LIST(pith_size_) sizes;
    remarks told;
} plan;

#endif
