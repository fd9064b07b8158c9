/* How the harness and the command report failure. PITH_TRY passes an outcome on, as it does a status. */
#ifndef PITH_SUPPORT_OUTCOME_H
#define PITH_SUPPORT_OUTCOME_H

#include "runtime/core/scoped.h"

/* These are the command's exit statuses. */
typedef enum outcome {
    DONE = 0,
    FAILED = 1, /* a check, a device or a write */
    REFUSED = 2 /* bad usage or bad input */
} outcome;

/* Each records a cause, formatted as by printf, and gives its outcome. */
#define FAILURE(...) (set_cause(__VA_ARGS__), (outcome)FAILED)
#define REFUSAL(...) (set_cause(__VA_ARGS__), (outcome)REFUSED)

#define OUT_OF_MEMORY() FAILURE("out of memory")

/* As PITH_ALLOCATE, but it gives an outcome. */
#define ALLOCATE(pointer, count) \
    (((pointer) = pith_allocate(count, sizeof *(pointer))) ? DONE : OUT_OF_MEMORY())

/* The arguments may include last_cause(), to put a file's name before it. */
__attribute__((format(printf, 1, 2))) void set_cause(const char *format, ...);

/* The thread's latest cause, on one line and free of control characters. */
const char *last_cause(void);

/* The outcome of a call to the library, whose message becomes the cause. Too little memory is a refusal. */
outcome outcome_of(pith_status status);

/* The same for a call whose arguments or files came from the user. */
outcome outcome_of_input(pith_status status);

#endif
