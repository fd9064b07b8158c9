/* The second half of forming a gang: the loops over its lanes, and arrays for the variables that outlive one.
 */
#ifndef PITH_TOOLS_KERNELS_TRANSFORM_EXPAND_VARIABLES_H
#define PITH_TOOLS_KERNELS_TRANSFORM_EXPAND_VARIABLES_H

#include "transform/passes.h"

/* The piece joins each lane's `mask` to `any`. */
typedef struct {
    variable *mask, *any;
} tally;

/* Statements that each lane runs by itself, if its mask is set or there is none. */
typedef struct {
    nodes statements;
    variable *mask;
    LIST(tally) tallies;
    node *block; /* empty at first, and already in the tree */
} piece;

typedef LIST(piece) pieces;

/* Gives the function its parameters `rows`, `lanes` and `stride`, and fills each piece's block. Returns the
 * declarations of the arrays. */
nodes expand_variables(const kernel *of, const gang *shape, pieces all, variables varying, formed_gang *made,
                       obstacle *met);

#endif
