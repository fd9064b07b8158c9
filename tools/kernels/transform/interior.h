/* The interior of a range: the iterations for which every assumption that a pass has made is true. Integers
 * are polynomials here, whose atoms stand for expressions of the body. */
#ifndef PITH_TOOLS_KERNELS_TRANSFORM_INTERIOR_H
#define PITH_TOOLS_KERNELS_TRANSFORM_INTERIOR_H

#include "analyse/polynomial.h"
#include "transform/contents.h"

typedef struct {
    node *value;
    bool is_known;                        /* before the body starts, from indices and arguments alone */
    const polynomial *low, *high;         /* of a loop's counter, while its body runs */
    const polynomial *dividend, *divisor; /* of a quotient that is the same for a run of iterations */
} leaf;

typedef struct {
    node *tree;
    const polynomial *sum;
} subscript_sum;

typedef struct {
    const kernel *kernel;
    function *body;
    LIST(leaf) leaves;
    LIST(const polynomial *) assumed; /* each is at least zero */
    LIST(subscript_sum) offsets;      /* the subscripts of the body */
} interior;

/* The atom for an integer expression without effects. */
const polynomial *leaf_for(interior *in, node *value);
leaf *leaf_of(const interior *in, const atom *of);
/* The same for one that the arguments decide. */
const polynomial *known_leaf_for(interior *in, node *value);

/* As a pith_index, worked out modulo 2^64. */
node *tree_of(const interior *in, const polynomial *sum, const token *where);

/* The same for a subscript. Its last index, and its small constants and counters, are added last and with a
 * sign, so that a compiler reaches neighbouring elements through one pointer. */
node *subscript_tree_of(const interior *in, const polynomial *sum, const token *where);

/* What multiplies an atom, or NULL if the sum is not linear in it. */
const polynomial *factor_in(const polynomial *sum, const polynomial *of);

typedef enum { LANE = 1, OTHER_INDEX = 2, LOOP_COUNTER = 4, ANY_ARGUMENT = 8, UNKNOWN = 16 } dependence;

enum { NOT_ONLY_ARGUMENTS = LANE | OTHER_INDEX | LOOP_COUNTER | UNKNOWN };

/* The kinds of atom that it has. NULL is UNKNOWN. */
unsigned dependence_of(const interior *in, const polynomial *sum);

/* Each narrows the interior. They fail, with false or NULL, where that cannot be told before the body starts.
 */
bool assume(interior *in, const polynomial *at_least_zero);
const polynomial *assume_one_quotient(interior *in, const polynomial *dividend, const polynomial *divisor);

/* The declarations of the quotients, for a run that begins at the function's own indices. */
nodes declare_quotients(const interior *in);

/* A function of the body's parameters. It returns how many iterations, from that one along the last
 * dimension, lie in the interior; or minus as many as are known not to. */
function *measure_interior(const interior *in);

#endif
