/* A body may only join a term to a reducer, since what that holds depends on how the device shares out the
 * terms. These reject the other uses, as the walk of accesses.c comes to them. */
#ifndef PITH_TOOLS_KERNELS_ANALYSE_REDUCERS_H
#define PITH_TOOLS_KERNELS_ANALYSE_REDUCERS_H

#include "analyse/value.h"

/* The team loops around the present statement. */
typedef struct team_reducer {
    const struct team_reducer *outer;
    const collective *loop;
} team_reducer;

typedef struct {
    const kernel *kernel;
    const team_reducer *in_teams;
    parameter_set out_of_sight; /* reducers whose values have gone where the walk does not follow, such as
                                   into a test */
} reducer_watch;

/* The reducers that a place may be, or be a part of. */
parameter_set reducers_at(const reducer_watch *watch, const node *place);

/* For an operator that is applied to these two. */
void check_step(const node *at, value a, value b);
void check_store(const reducer_watch *watch, const node *assignment, value stored);
void check_guard(const reducer_watch *watch, const node *test);

#endif
