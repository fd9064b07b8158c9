/* Vector arithmetic. A vector is a contiguous view of rank 1 whose type is f32, f64, cf32 or cf64.
 *
 * Every call runs in order on `queue`, and waits only where it says so. Its vectors have one type and one
 * length unless it says otherwise. They may be the same or overlap: the result is as if every input were read
 * before anything was written. All give the same bits on every device. */
#ifndef PITH_VECTOR_H
#define PITH_VECTOR_H

#include <pith/view.h>

/* A number of any of the four types. It is rounded to the vector's precision; a non-zero imaginary part is
 * an error with a real vector. */
typedef pith_cf64 pith_scalar;

/* A pith_scalar from its parts, or from a real number. */
#define PITH_COMPLEX(re, im) (PITH_LITERAL_(pith_scalar){(double)(re), (double)(im)})
#define PITH_REAL(x) PITH_COMPLEX(x, 0.0)

/* ---- Updates ----
 *
 * A term whose factor is zero is left out, so NaN or infinity in its vector has no effect. */

/* v = a */
PITH_API pith_status pith_vector_fill(pith_queue *queue, pith_view *v, pith_scalar a);

/* v = a v */
PITH_API pith_status pith_vector_scale(pith_queue *queue, pith_view *v, pith_scalar a);

/* v = v + a x */
PITH_API pith_status pith_vector_axpy(pith_queue *queue, pith_view *v, pith_scalar a, pith_view *x);

/* v = a v + x */
PITH_API pith_status pith_vector_scale_add(pith_queue *queue, pith_view *v, pith_scalar a, pith_view *x);

/* v = a v + b x */
PITH_API pith_status pith_vector_scale_add_scale(pith_queue *queue, pith_view *v, pith_scalar a,
                                                 pith_scalar b, pith_view *x);

/* v = a v + b x + c y */
PITH_API pith_status pith_vector_scale_add2(pith_queue *queue, pith_view *v, pith_scalar a, pith_scalar b,
                                            pith_view *x, pith_scalar c, pith_view *y);

/* v[i] = x[i] y[i]. Pass v as x to multiply in place. */
PITH_API pith_status pith_vector_multiply(pith_queue *queue, pith_view *v, pith_view *x, pith_view *y);

/* v[i] = v[i] to the power `exponent`: C's pow, or the principal value for a complex vector. */
PITH_API pith_status pith_vector_power(pith_queue *queue, pith_view *v, double exponent);

/* v = x, where the two may differ in precision. Both are real, or both complex. */
PITH_API pith_status pith_vector_convert(pith_queue *queue, pith_view *v, pith_view *x);

/* ---- Parts of vectors ----
 *
 * The vectors' lengths may differ. A part that reaches outside its vector is an error. */

/* v[v_begin + i] = x[x_begin + i], for i below `count` */
PITH_API pith_status pith_vector_copy_range(pith_queue *queue, pith_view *v, pith_index v_begin, pith_view *x,
                                            pith_index x_begin, pith_index count);

/* v[v_begin + i] = a v[v_begin + i] + b x[x_begin + i], for i below `count` */
PITH_API pith_status pith_vector_scale_add_scale_range(pith_queue *queue, pith_view *v, pith_index v_begin,
                                                       pith_scalar a, pith_scalar b, pith_view *x,
                                                       pith_index x_begin, pith_index count);

/* ---- Permutations ----
 *
 * `p` is an i32 or i64 view that holds each index of the vector once. These calls wait while that is checked;
 * if it fails, nothing changes. Pass v as x to permute in place. */

/* v[p[i]] = x[i] */
PITH_API pith_status pith_vector_permute(pith_queue *queue, pith_view *v, pith_view *x, pith_view *p);

/* v[i] = x[p[i]], which undoes the above */
PITH_API pith_status pith_vector_unpermute(pith_queue *queue, pith_view *v, pith_view *x, pith_view *p);

/* ---- Reductions ----
 *
 * Each waits for its result. Its _into twin does not, and leaves the result in a one-element view of the type
 * named, where "real" is f32 for f32 and cf32 vectors, else f64. An empty vector gives zero, and a NaN makes
 * every result but pith_vector_abs_max NaN. */

/* The sum of conj(x[i]) y[i], into the vectors' type. */
PITH_API pith_status pith_vector_dot(pith_queue *queue, pith_scalar *result, pith_view *x, pith_view *y);
PITH_API pith_status pith_vector_dot_into(pith_queue *queue, pith_view *result, pith_view *x, pith_view *y);

/* The sum of x[i] y[i], with no conjugate, into the vectors' type. */
PITH_API pith_status pith_vector_dotu(pith_queue *queue, pith_scalar *result, pith_view *x, pith_view *y);
PITH_API pith_status pith_vector_dotu_into(pith_queue *queue, pith_view *result, pith_view *x, pith_view *y);

/* The 2-norm, into a real. It overflows or underflows only if the norm itself does. */
PITH_API pith_status pith_vector_norm(pith_queue *queue, double *result, pith_view *x);
PITH_API pith_status pith_vector_norm_into(pith_queue *queue, pith_view *result, pith_view *x);

/* The sum of x[i], into the vector's type. */
PITH_API pith_status pith_vector_sum(pith_queue *queue, pith_scalar *result, pith_view *x);
PITH_API pith_status pith_vector_sum_into(pith_queue *queue, pith_view *result, pith_view *x);

/* The sum of the magnitudes, into a real. As in BLAS, a complex magnitude is |re| + |im|. */
PITH_API pith_status pith_vector_abs_sum(pith_queue *queue, double *result, pith_view *x);
PITH_API pith_status pith_vector_abs_sum_into(pith_queue *queue, pith_view *result, pith_view *x);

/* The largest such magnitude and the lowest index that has it, into a PITH_TYPE(pith_loc_f64) at either
 * precision. NaN is skipped; if that leaves nothing, the value is 0 and the index -1. */
PITH_API pith_status pith_vector_abs_max(pith_queue *queue, pith_loc_f64 *result, pith_view *x);
PITH_API pith_status pith_vector_abs_max_into(pith_queue *queue, pith_view *result, pith_view *x);

#endif
