/* The check that every routine on vectors begins with. */
#ifndef PITH_VECTOR_VECTORS_H
#define PITH_VECTOR_VECTORS_H

#include "algorithms/operands.h"
#include "runtime/core/status.h"

#include <pith/policy.h>
#include <pith/vector.h>

/* Refuses `other` unless it is an array of the type of `vector`, which has been checked, and of its length.
 */
static inline pith_status pith_check_alike(const char *call, const pith_queue *queue, const pith_view *vector,
                                           const char *name, const pith_view *other)
{
    PITH_TRY(pith_check_array(call, queue, name, other, 1 << vector->info.type));
    return pith_check_lengths(call, vector, other);
}

/* Refuses all but two vectors of one type and length. */
static inline pith_status pith_check_vectors(const char *call, const pith_queue *queue,
                                             const char *first_name, const pith_view *first,
                                             const char *second_name, const pith_view *second)
{
    PITH_TRY(pith_check_array(call, queue, first_name, first, PITH_SCALAR_TYPES));
    return pith_check_alike(call, queue, first, second_name, second);
}

static inline pith_policy pith_each_of(const pith_view *vector)
{
    return pith_range(0, vector->info.count);
}

/* The dot product and the norm of checked vectors, over a range that may be distributed. A `sign` of -1
 * conjugates x. The norm's range has a term for each real or imaginary part. */
pith_status pith_dot_over(pith_queue *queue, pith_policy range, pith_scalar *result, float sign, pith_view *x,
                          pith_view *y);
pith_status pith_norm_over(pith_queue *queue, pith_policy range, double *result, pith_view *x);

#endif
