/* Reductions of vectors, each with a result for the host and one that stays on the device. */
#include "runtime/core/fenv.h"
#include "runtime/core/integers.h"
#include "vector/reduction_kernels.h"
#include "vector/vectors.h"

static pith_status check_for_host(const char *call, const pith_queue *queue, const void *result,
                                  const pith_view *x)
{
    return result ? pith_check_array(call, queue, "x", x, PITH_SCALAR_TYPES)
                  : pith_refuse("%s: the place for the result is NULL", call);
}

/* `x` has been checked, and `y` may be `x`. */
static pith_status check_result(const char *call, const pith_queue *queue, const pith_view *result,
                                pith_type type, const pith_view *x, const pith_view *y)
{
    PITH_TRY(pith_check_array(call, queue, "result", result, PITH_ANY_TYPE));
    const pith_view_info *info = &result->info;
    if (info->type != type || info->count != 1)
        return pith_refuse("%s: result must be one %s, but view '%s' holds %ld of %s", call,
                           pith_type_name(type), info->label, info->count, pith_type_name(info->type));
    if (pith_views_overlap(result, x) || pith_views_overlap(result, y))
        return pith_refuse("%s: the result, in view '%s', lies within an input", call, info->label);
    return PITH_OK;
}

static pith_status check_for_real(const char *call, const pith_queue *queue, const pith_view *result,
                                  const pith_view *x)
{
    PITH_TRY(pith_check_array(call, queue, "x", x, PITH_SCALAR_TYPES));
    return check_result(call, queue, result, pith_real_type(x->info.type), x, x);
}

/* Where a launcher of any type leaves its result. */
typedef union {
    float f32;
    double f64;
    pith_cf32 cf32;
    pith_cf64 cf64;
} any_scalar;

#define REDUCE_TO_HOST(kernel, queue, range, sum, x, ...)                                  \
    ((x)->info.type == PITH_F32    ? kernel##_f32(queue, range, &(sum).f32, __VA_ARGS__)   \
     : (x)->info.type == PITH_F64  ? kernel##_f64(queue, range, &(sum).f64, __VA_ARGS__)   \
     : (x)->info.type == PITH_CF32 ? kernel##_cf32(queue, range, &(sum).cf32, __VA_ARGS__) \
                                   : kernel##_cf64(queue, range, &(sum).cf64, __VA_ARGS__))

static pith_scalar widened(const any_scalar *sum, pith_type type)
{
    return type == PITH_F32    ? PITH_REAL(sum->f32)
           : type == PITH_F64  ? PITH_REAL(sum->f64)
           : type == PITH_CF32 ? PITH_COMPLEX(sum->cf32.re, sum->cf32.im)
                               : sum->cf64;
}

/* ---- Dot products ---- */

pith_status pith_dot_over(pith_queue *queue, pith_policy range, pith_scalar *result, float sign, pith_view *x,
                          pith_view *y)
{
    PITH_DEFAULT_FENV;
    any_scalar sum;
    PITH_TRY(REDUCE_TO_HOST(pith_sum_products, queue, range, sum, x, sign, x, y));
    *result = widened(&sum, x->info.type);
    return PITH_OK;
}

static pith_status dot(const char *call, pith_queue *queue, pith_scalar *result, float sign, pith_view *x,
                       pith_view *y)
{
    PITH_TRY(check_for_host(call, queue, result, x));
    PITH_TRY(pith_check_alike(call, queue, x, "y", y));
    return pith_dot_over(queue, pith_each_of(x), result, sign, x, y);
}

static pith_status dot_into(const char *call, pith_queue *queue, pith_view *result, float sign, pith_view *x,
                            pith_view *y)
{
    PITH_TRY(pith_check_vectors(call, queue, "x", x, "y", y));
    PITH_TRY(check_result(call, queue, result, x->info.type, x, y));
    return PITH_FOR_SCALAR(x->info.type, pith_sum_products, _into)(queue, pith_each_of(x), result, sign, x,
                                                                   y);
}

pith_status pith_vector_dot(pith_queue *queue, pith_scalar *result, pith_view *x, pith_view *y)
{
    return dot(__func__, queue, result, -1, x, y);
}

pith_status pith_vector_dot_into(pith_queue *queue, pith_view *result, pith_view *x, pith_view *y)
{
    return dot_into(__func__, queue, result, -1, x, y);
}

pith_status pith_vector_dotu(pith_queue *queue, pith_scalar *result, pith_view *x, pith_view *y)
{
    return dot(__func__, queue, result, 1, x, y);
}

pith_status pith_vector_dotu_into(pith_queue *queue, pith_view *result, pith_view *x, pith_view *y)
{
    return dot_into(__func__, queue, result, 1, x, y);
}

/* ---- Sums ---- */

pith_status pith_vector_sum(pith_queue *queue, pith_scalar *result, pith_view *x)
{
    PITH_DEFAULT_FENV;
    PITH_TRY(check_for_host(__func__, queue, result, x));
    any_scalar sum;
    PITH_TRY(REDUCE_TO_HOST(pith_sum_elements, queue, pith_each_of(x), sum, x, x));
    *result = widened(&sum, x->info.type);
    return PITH_OK;
}

pith_status pith_vector_sum_into(pith_queue *queue, pith_view *result, pith_view *x)
{
    PITH_TRY(pith_check_array(__func__, queue, "x", x, PITH_SCALAR_TYPES));
    PITH_TRY(check_result(__func__, queue, result, x->info.type, x, x));
    return PITH_FOR_SCALAR(x->info.type, pith_sum_elements, _into)(queue, pith_each_of(x), result, x);
}

pith_status pith_vector_abs_sum(pith_queue *queue, double *result, pith_view *x)
{
    PITH_DEFAULT_FENV;
    PITH_TRY(check_for_host(__func__, queue, result, x));
    pith_view parts = pith_as_reals(x);
    if (parts.info.type == PITH_F64)
        return pith_sum_magnitudes_f64(queue, pith_each_of(&parts), result, &parts);
    float sum;
    PITH_TRY(pith_sum_magnitudes_f32(queue, pith_each_of(&parts), &sum, &parts));
    *result = sum;
    return PITH_OK;
}

pith_status pith_vector_abs_sum_into(pith_queue *queue, pith_view *result, pith_view *x)
{
    PITH_TRY(check_for_real(__func__, queue, result, x));
    pith_view parts = pith_as_reals(x);
    return PITH_FOR_REAL(parts.info.type, pith_sum_magnitudes, _into)(queue, pith_each_of(&parts), result,
                                                                      &parts);
}

/* ---- The 2-norm ---- */

pith_status pith_norm_over(pith_queue *queue, pith_policy range, double *result, pith_view *x)
{
    PITH_DEFAULT_FENV;
    pith_view parts = pith_as_reals(x);
    const bool single = parts.info.type == PITH_F32;
    double small = 0, plain, large = 0;
    PITH_TRY((single ? pith_sum_squares_f32 : pith_sum_plain_squares)(queue, range, &plain, &parts));
    if (!single && !pith_plain_is_good(plain))
        PITH_TRY(pith_sum_squares_f64(queue, range, &small, &plain, &large, &parts));
    *result = single ? (float)sqrt(plain) : pith_norm_of_sums(small, plain, large);
    return PITH_OK;
}

pith_status pith_vector_norm(pith_queue *queue, double *result, pith_view *x)
{
    PITH_TRY(check_for_host(__func__, queue, result, x));
    return pith_norm_over(queue, pith_range(0, pith_as_reals(x).info.count), result, x);
}

pith_status pith_vector_norm_into(pith_queue *queue, pith_view *result, pith_view *x)
{
    PITH_TRY(check_for_real(__func__, queue, result, x));
    pith_view parts = pith_as_reals(x);
    const pith_policy all = pith_each_of(&parts), once = pith_range(0, 1);
    PITH_WORKSPACE(workspace, queue, {PITH_F64, 1}, {PITH_F64, 1}, {PITH_F64, 1});
    pith_view *sums = workspace.view;
    if (parts.info.type == PITH_F32) {
        PITH_TRY(pith_sum_squares_f32_into(queue, all, sums, &parts));
        return pith_finish_norm_f32(queue, once, result, sums);
    }
    PITH_TRY(pith_sum_squares_f64_into(queue, all, &sums[0], &sums[1], &sums[2], &parts));
    return pith_finish_norm_f64(queue, once, result, &sums[0], &sums[1], &sums[2]);
}

/* ---- The largest magnitude ---- */

/* The result goes to whichever of `found` and `result` is not NULL. */
static pith_status abs_max(pith_queue *queue, pith_loc_f64 *found, pith_view *result, pith_view *x)
{
    const pith_index count = x->info.count;
    const pith_type type = x->info.type;
    if (pith_parallelism_of(queue) != PITH_HOST_THREADS)
        return found ? PITH_FOR_SCALAR(type, pith_find_largest, )(queue, pith_each_of(x), found, x)
                     : PITH_FOR_SCALAR(type, pith_find_largest, _into)(queue, pith_each_of(x), result, x);

    /* The result is exact, so the cut may follow the threads. A short span would be mostly searching. */
    const pith_index share = pith_ceil_div(count, queue->device->info.compute_units);
    const pith_index span = pith_align(pith_larger(share, 12 * (pith_index)PITH_SEARCH_BLOCK), 64);
    const pith_policy spans = pith_league(pith_ceil_div(count, span), PITH_AUTO);
    return found ? PITH_FOR_SCALAR(type, pith_search_spans, )(queue, spans, found, count, span, x)
                 : PITH_FOR_SCALAR(type, pith_search_spans, _into)(queue, spans, result, count, span, x);
}

pith_status pith_vector_abs_max(pith_queue *queue, pith_loc_f64 *result, pith_view *x)
{
    PITH_TRY(check_for_host(__func__, queue, result, x));
    return abs_max(queue, result, NULL, x);
}

pith_status pith_vector_abs_max_into(pith_queue *queue, pith_view *result, pith_view *x)
{
    PITH_TRY(pith_check_array(__func__, queue, "x", x, PITH_SCALAR_TYPES));
    PITH_TRY(check_result(__func__, queue, result, PITH_TYPE(pith_loc_f64), x, x));
    return abs_max(queue, NULL, result, x);
}
