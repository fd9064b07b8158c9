/* Setting the calling thread's failure message. */
#ifndef PITH_CORE_STATUS_H
#define PITH_CORE_STATUS_H

#include <errno.h>
#include <pith/status.h>

/* Marks what Pith::mpi calls from outside this library. It is no part of the API. */
#define PITH_INTERNAL PITH_API

/* A longer message, such as a compiler's log, is cut. */
enum { PITH_MESSAGE_BYTES = 4096 };

/* The arguments may include pith_error_message(), to add to it. */
PITH_INTERNAL void pith_set_message(const char *format, ...) __attribute__((cold, format(printf, 1, 2)));

/* A macro, so that a static analyser sees which status comes back. */
#define pith_fail(status, ...) (pith_set_message(__VA_ARGS__), (pith_status)(status))

#define pith_refuse(...) pith_fail(PITH_ERROR_ARGUMENT, __VA_ARGS__)
#define pith_refuse_null(what) pith_refuse("%s: %s is NULL", __func__, what)
#define pith_out_of_memory() pith_fail(PITH_ERROR_MEMORY, "out of host memory")

/* `status`. The message of a failure gains a beginning, which a colon ends. */
#define pith_in_context(status, ...)         \
    __extension__({                          \
        const pith_status inner_ = (status); \
        if (inner_)                          \
            pith_add_context(__VA_ARGS__);   \
        inner_;                              \
    })
PITH_INTERNAL void pith_add_context(const char *format, ...) __attribute__((cold, format(printf, 1, 2)));

/* Returns a failure to the caller. What the function holds is scoped (scoped.h), so nothing leaks. */
#define PITH_TRY(call)                            \
    do {                                          \
        const __typeof__(call) failure_ = (call); \
        if (failure_)                             \
            return failure_;                      \
    } while (0)

/* For a read or write that failed with this errno. */
#define pith_file_status(error) ((error) == ENOMEM ? PITH_ERROR_MEMORY : PITH_ERROR_FILE)

#endif
