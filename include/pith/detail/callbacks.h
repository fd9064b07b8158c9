/* What a kernel on a CPU calls in the library. Part of the ABI; see abi.h. */
#ifndef PITH_DETAIL_CALLBACKS_H
#define PITH_DETAIL_CALLBACKS_H

#include <pith/api.h>
#include <pith/scalars.h>

/* A failure is kept until the launch returns. `site` is the file, the line and what stands there. */
PITH_API void pith_assertion_failed_(const char *site);
PITH_API void pith_index_outside_(const char *site, int dimension, pith_index index, pith_index extent);

/* The check device's barrier and exchange, among a team's members or a member's lanes. */
enum { PITH_MEMBERS_, PITH_LANES_ };
PITH_API void pith_fibers_wait_(int level);
PITH_API void pith_fibers_fetch_(int level, int source, uint32_t *words, int count);

#endif
