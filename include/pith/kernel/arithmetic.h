/* Arithmetic with one spelling for real and complex operands, and the bits of reals. */
#ifndef PITH_KERNEL_ARITHMETIC_H
#define PITH_KERNEL_ARITHMETIC_H

#ifndef PITH_TARGET_SURVEY_ /* whose parser picks each function by itself */
#define pith_add(a, b) PITH_BINARY_(pith_add, PITH_NUMBERS_, a, b)
#define pith_sub(a, b) PITH_BINARY_(pith_sub, PITH_FIELDS_, a, b)
#define pith_mul(a, b) PITH_BINARY_(pith_mul, PITH_NUMBERS_, a, b)
#define pith_div(a, b) PITH_BINARY_(pith_div, PITH_FIELDS_, a, b)
#define pith_neg(a) PITH_SELECT_(pith_neg, PITH_FIELDS_, a)(a)
#define pith_conj(a) PITH_SELECT_(pith_conj, PITH_FIELDS_, a)(a)
#define pith_abs(a) PITH_SELECT_(pith_abs, PITH_SIGNEDS_, a)(a)
#define pith_real(a) PITH_SELECT_(pith_real, PITH_FIELDS_, a)(a)
#define pith_imag(a) PITH_SELECT_(pith_imag, PITH_FIELDS_, a)(a)
#define pith_scale(a, real) PITH_SELECT_(pith_scale, PITH_FIELDS_, a)(a, (__typeof__(pith_real(a)))(real))

/* The operands are converted as for a + b. A NaN is skipped; of equal values the first is kept. */
#define pith_min(a, b) PITH_CONVERTED_(pith_min, a, b)
#define pith_max(a, b) PITH_CONVERTED_(pith_max, a, b)

/* The better of `best` and `candidate` found at `at`; of equal values, the one at the lower index. */
#define pith_minloc(best, candidate, at) PITH_SELECT_(pith_minloc, PITH_LOCATEDS_, best)(best, candidate, at)
#define pith_maxloc(best, candidate, at) PITH_SELECT_(pith_maxloc, PITH_LOCATEDS_, best)(best, candidate, at)
#endif

/* A function of <math.h>. Generated code has the target's own, with C's signature. */
#if defined(PITH_TARGET_HOST_) || defined(PITH_ON_GPU_)
#define PITH_MATH_(name) PITH_PASTE_(PITH_PASTE_(pith_, name), _)
#else
#define PITH_MATH_(name) name
#endif

/* detail/strict.h keeps a product apart from its sum in any case, but this costs nothing. */
#ifndef PITH_ROUNDED_
#define PITH_ROUNDED_(product) (product)
#endif

#define PITH_BINARY_(name, types, a, b) PITH_SELECT_(name, types, a)(a, b)
#define PITH_CONVERTED_(name, a, b) \
    PITH_SELECT_(name, PITH_ORDEREDS_, (a) + (b))((__typeof__((a) + (b)))(a), (__typeof__((a) + (b)))(b))

/* clang-format off */
#define PITH_WORDS_(f) \
    PITH_CASE_(f, int32_t, i32) PITH_CASE_(f, uint32_t, u32) PITH_CASE_(f, int64_t, i64) PITH_CASE_(f, uint64_t, u64) \
    PITH_CASE_(f, long long, i64) PITH_CASE_(f, unsigned long long, u64)
#define PITH_NARROWS_(f) \
    PITH_CASE_(f, int8_t, i8) PITH_CASE_(f, uint8_t, u8) PITH_CASE_(f, int16_t, i16) PITH_CASE_(f, uint16_t, u16)
#define PITH_REALS_(f) PITH_CASE_(f, float, f32) PITH_CASE_(f, double, f64)
#define PITH_FIELDS_(f) PITH_REALS_(f) PITH_CASE_(f, pith_cf32, cf32) PITH_CASE_(f, pith_cf64, cf64)
#define PITH_SIGNEDS_(f) \
    PITH_CASE_(f, int8_t, i8) PITH_CASE_(f, int16_t, i16) PITH_CASE_(f, int32_t, i32) PITH_CASE_(f, int64_t, i64) \
    PITH_CASE_(f, long long, i64) PITH_FIELDS_(f)
#define PITH_ORDEREDS_(f) PITH_NARROWS_(f) PITH_WORDS_(f) PITH_REALS_(f)
#define PITH_NUMBERS_(f) PITH_NARROWS_(f) PITH_WORDS_(f) PITH_FIELDS_(f)
#define PITH_LOCATEDS_(f)                                               \
    PITH_CASE_(f, pith_loc_i32, i32) PITH_CASE_(f, pith_loc_u32, u32)   \
    PITH_CASE_(f, pith_loc_i64, i64) PITH_CASE_(f, pith_loc_u64, u64)   \
    PITH_CASE_(f, pith_loc_f32, f32) PITH_CASE_(f, pith_loc_f64, f64)
/* clang-format on */

#define PITH_GENERIC_FILE "pith/kernel/ordered_generic.h"
#define PITH_GENERIC_TYPES (PITH_WITH_INTEGERS | PITH_WITH_REALS)
#include <pith/generic.h>

#define PITH_GENERIC_FILE "pith/kernel/real_generic.h"
#define PITH_GENERIC_TYPES PITH_WITH_REALS
#include <pith/generic.h>

#define PITH_GENERIC_FILE "pith/kernel/half_turns_generic.h"
#define PITH_GENERIC_TYPES PITH_WITH_REALS
#include <pith/generic.h>

#define PITH_GENERIC_FILE "pith/kernel/complex_generic.h"
#define PITH_GENERIC_TYPES PITH_WITH_COMPLEX
#include <pith/generic.h>

#endif
