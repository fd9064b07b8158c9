/* Builds one kernel's entry points for a GPU: `name_kernel_` and, if it has reducers, `name_helper_`.
 * Included once per kernel. */

/* A written view is restrict only outside a team: there it would let a thread keep in a register what another
 * member changes before a barrier. */
#undef PITH_UNSHARED_
#if PITH_K_PATTERN_ == 3
#define PITH_UNSHARED_
#else
#define PITH_UNSHARED_ PITH_RESTRICT_
#endif

/* The library fills this struct by C's layout rules. */
typedef struct {
#if PITH_K_PATTERN_ == 3
    pith_league_ league_;
#else
    pith_box_ box_;
#endif
#ifdef PITH_K_REDUCERS_
    pith_tree_ tree_;
#if PITH_K_RANK_ > 1
    pith_digits_ digits_;
#elif PITH_K_PATTERN_ == 2
    pith_leads_ leads_;
#endif
#endif
    PITH_K_PACKED_
} PITH_K_(_packed_);

#ifdef PITH_K_REDUCERS_
#include <pith/detail/value.h>
#if PITH_K_PATTERN_ != 2
#include <pith/detail/gpu_join.h>
#endif
#endif

#if PITH_K_PATTERN_ == 3
#include <pith/detail/gpu_team.h>
#elif PITH_K_PATTERN_ == 2
#include <pith/detail/gpu_scan.h>
#elif defined(PITH_K_REDUCERS_)
#include <pith/detail/gpu_reduce.h>
#else
#include <pith/detail/gpu_for.h>
#endif

#include <pith/detail/forget.h>
