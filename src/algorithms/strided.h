/* Copies and fills within one memory space, for any layout. Arguments have been checked, and are not empty.
 */
#ifndef PITH_ALGORITHMS_STRIDED_H
#define PITH_ALGORITHMS_STRIDED_H

#include "runtime/core/view.h"

/* Whether each element has the same offset in both, with no gaps, so that one transfer of bytes copies them.
 */
bool pith_same_packing(const pith_view *a, const pith_view *b);

/* The views share no element. */
pith_status pith_copy_strided(pith_queue *queue, const pith_view *to, const pith_view *from);

pith_status pith_fill_strided(pith_queue *queue, const pith_view *to, const void *value);

#endif
