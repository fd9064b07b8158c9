/* What a kernel on a CPU calls in the library. Part of the ABI; see abi.h. */
#ifndef PITH_DETAIL_CALLBACKS_H
#define PITH_DETAIL_CALLBACKS_H

#include <pith/api.h>
#include <pith/scalars.h>

/* A failure is kept until the launch returns. `site` is the file, the line and what stands there. */
PITH_API void pith_assertion_failed_(const char *site);

/* Adds a term to the sum of a real in a SCATTER view. */
PITH_API void pith_scatter_(const void *at, double value);
#define pith_atomic_scatter_f32_ pith_scatter_
#define pith_atomic_scatter_f64_ pith_scatter_

/* What the check device hears; see checked.h. `stored` is what a plain write is about to store, if that is
 * known. */
enum { PITH_READS_, PITH_WRITES_, PITH_READS_ATOMICALLY_, PITH_WRITES_ATOMICALLY_ };
PITH_API void pith_check_iteration_(pith_index i, pith_index j, pith_index k);
PITH_API pith_index pith_check_index_(pith_index index, pith_index extent, int dimension, const char *site);
PITH_API void *pith_check_access_(const volatile void *address, pith_index bytes, int kind,
                                  const void *stored, uint64_t views, const char *site);

/* The check device's barrier and exchange, among a team's members or a member's lanes. */
enum { PITH_MEMBERS_, PITH_LANES_ };
PITH_API void pith_fibers_wait_(int level);
PITH_API void pith_fibers_fetch_(int level, int source, uint32_t *words, int count);

#endif
