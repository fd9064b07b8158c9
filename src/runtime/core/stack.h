/* Running a function on a larger stack than its thread has. */
#ifndef PITH_CORE_STACK_H
#define PITH_CORE_STACK_H

#include <pith/scalars.h>
#include <pith/status.h>

enum {
    PITH_LAUNCH_STACK = 64 << 10, /* for a launch on a CPU, apart from the kernel's own variables */
    PITH_DRIVER_STACK = 4 << 20,  /* for starting a driver, or for its compiler */
    PITH_GUARD_STACK = 64 << 10,  /* unmapped below a stack; a whole page on every system */
};

/* Returns function(context), called on this thread with at least `bytes` of stack left. */
pith_status pith_with_stack(pith_index bytes, pith_status (*function)(void *context), void *context);

/* Spares a thread that the library has just started from looking up its own stack. */
void pith_set_stack_left(pith_index bytes);

/* `count` stacks in a row, each of `bytes` with its guard at the bottom, for munmap. Pages are only committed
 * when they are touched. NULL if there is no memory. */
char *pith_map_stacks(int count, pith_index bytes);

#endif
