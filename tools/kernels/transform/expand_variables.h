/* The second half of forming a gang: the loops over its lanes, and arrays for the variables that outlive one.
 */
#ifndef PITH_TOOLS_KERNELS_TRANSFORM_EXPAND_VARIABLES_H
#define PITH_TOOLS_KERNELS_TRANSFORM_EXPAND_VARIABLES_H

#include "transform/passes.h"

/* The piece joins each lane's `mask` to `any`, which on a GPU has a bit for each row and each lane. */
typedef struct {
    variable *mask, *any;
} tally;

/* Statements that each lane runs by itself, if its mask is set or there is none. */
typedef struct {
    nodes statements;
    variable *mask;
    variable *active; /* a tally's `any`, where a mask has been lifted */
    bool is_awkward;  /* see separate_accesses.c */
    LIST(tally) tallies;
    node *block; /* empty at first, and already in the tree */
} piece;

typedef LIST(piece) pieces;

/* Of a loop whose turns are the same for all lanes; see lift_mask.c. */
bool can_lift_mask(const kernel *of, node *loop, variables varying);

/* A gang's last parameters. */
enum { GANG_ROWS, GANG_LANES, GANG_STRIDE, GANG_FETCHES, GANG_PARAMETERS };
node *gang_parameter(const function *of, int which);

/* Fills each piece's block. Returns the declarations of the arrays. */
nodes expand_variables(const kernel *of, const gang *shape, pieces all, variables varying, formed_gang *made,
                       obstacle *met);

#endif
