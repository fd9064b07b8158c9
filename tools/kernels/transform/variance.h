/* Which values are the same for neighbouring iterations, and how far apart the elements that they reach lie.
 */
#ifndef PITH_TOOLS_KERNELS_TRANSFORM_VARIANCE_H
#define PITH_TOOLS_KERNELS_TRANSFORM_VARIANCE_H

#include "transform/contents.h"

/* The variables that may differ between iterations that differ only in `indices`, when those run in step. The
 * indices are among them. */
variables find_varying(const kernel *of, node *body, variables indices);

/* Of an expression or a statement: whether running it once cannot serve all those iterations. */
bool varies(const kernel *of, node *at, variables varying);

/* How the place of an access moves when one variable goes up by 1. */
typedef enum {
    STILL,
    UNIT,      /* to the next element, or the one before */
    SHORT,     /* by a few */
    STRIDED,   /* by many, or by an amount that is not known */
    SCATTERED, /* it depends on another of the variables that change */
} pace;

pace pace_of(const node *place, const variable *moved, variables changing);

/* Of a place whose pace is UNIT or SHORT. */
long bytes_between(const node *place, const variable *moved, variables changing);

/* Whether a signed counter steps towards a bound that the loop does not change. */
bool counts_to_bound(const kernel *of, const function *in, node *loop);

/* For such a loop, the test that it has at least so many more turns. */
node *has_turns_left(const node *loop, long turns);

/* The turns of a loop with its own counter and constant bounds, given the block that ends with it; else -1.
 */
long constant_turns(const node *block);

#endif
