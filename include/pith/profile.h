/* Naming parts of a program for PITH_PROFILE, PITH_TRACE, Kokkos Tools and Nsight. With none of those in use,
 * these calls do nothing. */
#ifndef PITH_PROFILE_H
#define PITH_PROFILE_H

#include <pith/status.h>

/* A region belongs to the calling thread, and regions nest. The name is copied. Neither call waits for a
 * device, and neither can fail: the profile notes an end with no beginning, and ends a region that is still
 * open when its thread or the program ends. */
PITH_API void pith_region_begin(const char *name);
PITH_API void pith_region_end(void);

/* Does now what otherwise happens at exit: waits for queued work, prints the table, completes the trace and
 * finalises the tool. Nothing is recorded afterwards, and later calls do nothing. It is an error if the trace
 * or the table could not be written, if events were lost for lack of memory, or if the environment asked for
 * something that could not start. */
PITH_API pith_status pith_profile_finish(void);

#endif
