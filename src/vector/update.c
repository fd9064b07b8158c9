/* Elementwise updates. Those that are linear are all cases of v = a v + b x + c y. */
#include "runtime/core/fenv.h"
#include "vector/update_kernels.h"
#include "vector/vectors.h"

static const pith_scalar one = {1, 0};

static bool is_zero(pith_scalar a)
{
    return a.re == 0 && a.im == 0;
}

static bool is_one(pith_scalar a)
{
    return a.re == 1 && a.im == 0;
}

static pith_status round_factor(const char *call, const pith_view *v, pith_scalar *a)
{
    if (a->im != 0 && pith_type_in(v->info.type, PITH_REAL_TYPES))
        return pith_refuse("%s: view '%s' is real, but a scalar has the imaginary part %g", call,
                           v->info.label, a->im);
    if (pith_real_type(v->info.type) == PITH_F32)
        *a = PITH_COMPLEX((float)a->re, (float)a->im);
    return PITH_OK;
}

/* A vector whose factor is zero may be NULL. */
typedef struct {
    pith_view *v, *x, *y;
    pith_scalar a, b, c;
} combination;

/* No input overlaps v, and c is zero if b is. */
static pith_status launch_combination(pith_queue *queue, combination sum)
{
    const pith_type type = sum.v->info.type;
    const pith_policy all = pith_each_of(sum.v);
    const bool keeps = !is_zero(sum.a);
    if (!is_zero(sum.c))
        return PITH_FOR_SCALAR(type, pith_vector_update2, )(queue, all, sum.v, keeps, sum.a, sum.b, sum.x,
                                                            sum.c, sum.y);
    if (!is_zero(sum.b) && is_one(sum.a) && pith_type_in(type, PITH_COMPLEX_TYPES))
        return (type == PITH_CF32 ? pith_vector_add_multiple_cf32
                                  : pith_vector_add_multiple_cf64)(queue, all, sum.v, sum.b, sum.x);
    if (!is_zero(sum.b))
        return PITH_FOR_SCALAR(type, pith_vector_update1, )(queue, all, sum.v, keeps, sum.a, sum.b, sum.x);
    if (!keeps)
        return PITH_FOR_SCALAR(type, pith_vector_set, )(queue, all, sum.v, PITH_REAL(0));
    return is_one(sum.a) ? PITH_OK : PITH_FOR_SCALAR(type, pith_vector_update0, )(queue, all, sum.v, sum.a);
}

/* Real factors act on each part of a complex number alone, which is faster and keeps infinities. */
static pith_status launch_on_parts(pith_queue *queue, combination sum)
{
    pith_view v = pith_as_reals(sum.v), x = pith_as_reals(sum.x ? sum.x : sum.v),
              y = pith_as_reals(sum.y ? sum.y : sum.v);
    return launch_combination(queue, (combination){&v, &x, &y, sum.a, sum.b, sum.c});
}

/* The vectors have been checked. */
static pith_status combine(const char *call, pith_queue *queue, combination sum)
{
    PITH_DEFAULT_FENV;
    PITH_TRY(round_factor(call, sum.v, &sum.a));
    PITH_TRY(round_factor(call, sum.v, &sum.b));
    PITH_TRY(round_factor(call, sum.v, &sum.c));
    if (is_zero(sum.b))
        sum = (combination){.v = sum.v, .a = sum.a, .x = sum.y, .b = sum.c};
    const bool by_parts =
        pith_type_in(sum.v->info.type, PITH_COMPLEX_TYPES) && sum.a.im == 0 && sum.b.im == 0 && sum.c.im == 0;

    PITH_SCOPED(pith_workspace) copies;
    PITH_TRY(
        pith_separate(queue, sum.v, is_zero(sum.b) ? NULL : &sum.x, is_zero(sum.c) ? NULL : &sum.y, &copies));
    return by_parts ? launch_on_parts(queue, sum) : launch_combination(queue, sum);
}

static pith_status combine_two(const char *call, pith_queue *queue, pith_view *v, pith_scalar a,
                               pith_scalar b, pith_view *x)
{
    PITH_TRY(pith_check_vectors(call, queue, "v", v, "x", x));
    return combine(call, queue, (combination){.v = v, .a = a, .x = x, .b = b});
}

pith_status pith_vector_fill(pith_queue *queue, pith_view *v, pith_scalar a)
{
    PITH_DEFAULT_FENV;
    PITH_TRY(pith_check_array(__func__, queue, "v", v, PITH_SCALAR_TYPES));
    PITH_TRY(round_factor(__func__, v, &a));
    return PITH_FOR_SCALAR(v->info.type, pith_vector_set, )(queue, pith_each_of(v), v, a);
}

pith_status pith_vector_scale(pith_queue *queue, pith_view *v, pith_scalar a)
{
    PITH_TRY(pith_check_array(__func__, queue, "v", v, PITH_SCALAR_TYPES));
    return combine(__func__, queue, (combination){.v = v, .a = a});
}

pith_status pith_vector_axpy(pith_queue *queue, pith_view *v, pith_scalar a, pith_view *x)
{
    return combine_two(__func__, queue, v, one, a, x);
}

pith_status pith_vector_scale_add(pith_queue *queue, pith_view *v, pith_scalar a, pith_view *x)
{
    return combine_two(__func__, queue, v, a, one, x);
}

pith_status pith_vector_scale_add_scale(pith_queue *queue, pith_view *v, pith_scalar a, pith_scalar b,
                                        pith_view *x)
{
    return combine_two(__func__, queue, v, a, b, x);
}

pith_status pith_vector_scale_add2(pith_queue *queue, pith_view *v, pith_scalar a, pith_scalar b,
                                   pith_view *x, pith_scalar c, pith_view *y)
{
    PITH_TRY(pith_check_vectors(__func__, queue, "v", v, "x", x));
    PITH_TRY(pith_check_alike(__func__, queue, v, "y", y));
    return combine(__func__, queue, (combination){v, x, y, a, b, c});
}

pith_status pith_vector_multiply(pith_queue *queue, pith_view *v, pith_view *x, pith_view *y)
{
    PITH_TRY(pith_check_vectors(__func__, queue, "v", v, "x", x));
    PITH_TRY(pith_check_alike(__func__, queue, v, "y", y));
    const bool in_place = pith_same_start(v, x) || pith_same_start(v, y);
    y = pith_same_start(v, y) ? x : y;

    PITH_SCOPED(pith_workspace) copies;
    PITH_TRY(pith_separate(queue, v, in_place ? NULL : &x, &y, &copies));
    return PITH_FOR_SCALAR(v->info.type, pith_vector_product, )(queue, pith_each_of(v), v, in_place,
                                                                in_place ? y : x, y);
}

pith_status pith_vector_power(pith_queue *queue, pith_view *v, double exponent)
{
    PITH_TRY(pith_check_array(__func__, queue, "v", v, PITH_SCALAR_TYPES));
    return PITH_FOR_SCALAR(v->info.type, pith_vector_raise, )(queue, pith_each_of(v), v, exponent);
}

/* pith_copy would allocate and wait if the two overlapped. */
static pith_status copy_or_convert(pith_queue *queue, pith_view *v, pith_view *x)
{
    PITH_SCOPED(pith_workspace) copies;
    PITH_TRY(pith_separate(queue, v, &x, NULL, &copies));
    pith_view to = pith_as_reals(v), from = pith_as_reals(x);
    return to.info.type == from.info.type ? pith_copy(queue, v, x)
           : to.info.type == PITH_F64     ? pith_vector_widen(queue, pith_each_of(&to), &to, &from)
                                          : pith_vector_narrow(queue, pith_each_of(&to), &to, &from);
}

pith_status pith_vector_convert(pith_queue *queue, pith_view *v, pith_view *x)
{
    PITH_TRY(pith_check_array(__func__, queue, "v", v, PITH_SCALAR_TYPES));
    const int kin = pith_type_in(v->info.type, PITH_REAL_TYPES) ? PITH_REAL_TYPES : PITH_COMPLEX_TYPES;
    PITH_TRY(pith_check_array(__func__, queue, "x", x, kin));
    PITH_TRY(pith_check_lengths(__func__, v, x));
    return copy_or_convert(queue, v, x);
}

/* ---- Parts of vectors ---- */

static pith_status take_part(const char *call, const pith_view *vector, pith_index begin, pith_index count,
                             pith_view *part)
{
    if (begin < 0 || count < 0 || count > vector->info.count - begin)
        return pith_refuse("%s: %ld elements from index %ld are not within view '%s', which has %ld", call,
                           count, begin, vector->info.label, vector->info.count);
    *part = pith_view_window(vector, begin, vector->info.type, count);
    return PITH_OK;
}

static pith_status take_parts(const char *call, const pith_queue *queue, const pith_view *v,
                              pith_index v_begin, const pith_view *x, pith_index x_begin, pith_index count,
                              pith_view parts[2])
{
    PITH_TRY(pith_check_array(call, queue, "v", v, PITH_SCALAR_TYPES));
    PITH_TRY(pith_check_array(call, queue, "x", x, 1 << v->info.type));
    PITH_TRY(take_part(call, v, v_begin, count, &parts[0]));
    return take_part(call, x, x_begin, count, &parts[1]);
}

pith_status pith_vector_copy_range(pith_queue *queue, pith_view *v, pith_index v_begin, pith_view *x,
                                   pith_index x_begin, pith_index count)
{
    pith_view parts[2];
    PITH_TRY(take_parts(__func__, queue, v, v_begin, x, x_begin, count, parts));
    return copy_or_convert(queue, &parts[0], &parts[1]);
}

pith_status pith_vector_scale_add_scale_range(pith_queue *queue, pith_view *v, pith_index v_begin,
                                              pith_scalar a, pith_scalar b, pith_view *x, pith_index x_begin,
                                              pith_index count)
{
    pith_view parts[2];
    PITH_TRY(take_parts(__func__, queue, v, v_begin, x, x_begin, count, parts));
    return combine(__func__, queue, (combination){.v = &parts[0], .a = a, .x = &parts[1], .b = b});
}
