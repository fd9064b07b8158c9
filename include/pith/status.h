/* How a call reports failure. The library never aborts or exits, and prints only when it is profiling. */
#ifndef PITH_STATUS_H
#define PITH_STATUS_H

#include <pith/api.h>

/* Zero is success, so `if (call(...))` tests for failure. Later releases may add values. */
typedef enum pith_status {
    PITH_OK = 0,
    PITH_ERROR_ARGUMENT = 1,    /* the call was refused, and changed nothing */
    PITH_ERROR_MEMORY = 2,      /* too little memory or scratch; docs/api.md says what was written */
    PITH_ERROR_UNAVAILABLE = 3, /* the back end, device or instruction set is absent, or cannot do this */
    PITH_ERROR_COMPILE = 4,     /* the device's compiler rejected the kernel; the message is its log */
    PITH_ERROR_KERNEL = 5,      /* an assertion failed, or the check device found a mistake */
    PITH_ERROR_DEVICE = 6,      /* the driver reported a failure */
    PITH_ERROR_FILE = 7,        /* a file is malformed, or could not be read or written */
    PITH_ERROR_CONVERGENCE = 8  /* a solver stopped short of its tolerance */
} pith_status;

/* The cause of the calling thread's latest failure, or "" if it has had none. The text is valid until
 * that thread's next failure. */
PITH_API const char *pith_error_message(void);

/* The constant's name, such as "PITH_ERROR_MEMORY"; NULL for a number that is no status. */
PITH_API const char *pith_status_name(pith_status status);

#endif
