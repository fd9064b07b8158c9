/* Prefix sums, sorting, grouping and random numbers, on contiguous views of rank 1. Every call runs in order
 * on `queue` and gives the same result for any thread count. It waits only if it must allocate or free work
 * space, which the queue otherwise keeps from call to call. */
#ifndef PITH_ALGORITHMS_H
#define PITH_ALGORITHMS_H

#include <pith/view.h>

/* ---- Prefix sums ----
 *
 * The views are both i32, u32, i64, u64, f32 or f64, or `sums` is the 64-bit form of 32-bit integer `terms`.
 * Integer sums wrap around. The views may be the same, or overlap. */

/* sums[i] = terms[0] + ... + terms[i] */
PITH_API pith_status pith_prefix_sum_inclusive(pith_queue *queue, pith_view *sums, pith_view *terms);

/* sums[i] = terms[0] + ... + terms[i - 1]. `sums` may be one longer than `terms`, and then ends with the
 * total, as the offsets of a sparse matrix do. */
PITH_API pith_status pith_prefix_sum_exclusive(pith_queue *queue, pith_view *sums, pith_view *terms);

/* ---- Sorting ----
 *
 * Keys are i32, u32, i64, u64, f32 or f64. The order is ascending and stable: -0 equals +0, and NaNs equal
 * each other and come last. No key's bits change. Bits that all the keys share cost no time, so small numbers
 * sort faster than large ones. */

/* In place. */
PITH_API pith_status pith_sort(pith_queue *queue, pith_view *keys);

/* Moves each value with its key. Values are of any type of 4 or 8 bytes, and do not overlap the keys. */
PITH_API pith_status pith_sort_by_key(pith_queue *queue, pith_view *keys, pith_view *values);

/* ---- Selecting and grouping ----
 *
 * These find an order of up to 2^31 - 1 elements, as i32 indices, which pith_gather then applies to any
 * number of views. All are stable. */

/* Lists the i for which keep[i], a u8, is not 0, and counts them. `order` is as long as `keep`, and the rest
 * of it is left alone. It waits. */
PITH_API pith_status pith_select(pith_queue *queue, pith_view *keep, pith_view *order, pith_index *count);

/* The same, but the other indices follow. */
PITH_API pith_status pith_partition(pith_queue *queue, pith_view *keep, pith_view *order, pith_index *count);

/* Makes cell lists: the i for which keys[i] is c are order[starts[c]] to order[starts[c + 1] - 1]. All three
 * are i32, and `starts` has one more element than there are cells. A key that names none is refused. It
 * waits. */
PITH_API pith_status pith_group_by_key(pith_queue *queue, pith_view *keys, pith_view *starts,
                                       pith_view *order);

/* to[k] = from[order[k]], for each element of `to`, which may be shorter than `order`. The elements are of
 * any one type. An index outside `from` fails as a kernel's assertion does. */
PITH_API pith_status pith_gather(pith_queue *queue, pith_view *to, pith_view *from, pith_view *order);

/* ---- Random numbers ----
 *
 * Element i of an f32 or f64 view becomes draw i of the generator that <pith/random.h> gives kernels for the
 * same seed and stream, with the same bits on every device. A complex element takes two draws. */

/* Uniform on [0, 1). A view of 32- or 64-bit integers gets random bits. */
PITH_API pith_status pith_random_fill_uniform(pith_queue *queue, pith_view *view, uint64_t seed,
                                              uint64_t stream);

/* Normal, with mean 0 and variance 1. */
PITH_API pith_status pith_random_fill_normal(pith_queue *queue, pith_view *view, uint64_t seed,
                                             uint64_t stream);

#endif
