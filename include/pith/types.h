/* Run-time names for element types. */
#ifndef PITH_TYPES_H
#define PITH_TYPES_H

#include <pith/api.h>
#include <pith/scalars.h>
#include <stdbool.h>
#include <stddef.h>

/* One of the constants below, or what PITH_TYPE gives for a struct. Zero names no type. */
typedef int32_t pith_type;

/* Signed and unsigned integers, reals and complex numbers, by their bits. A bool is a PITH_U8. */
enum {
    PITH_I8 = 1,
    PITH_U8 = 2,
    PITH_I16 = 3,
    PITH_U16 = 4,
    PITH_I32 = 5,
    PITH_U32 = 6,
    PITH_I64 = 7,
    PITH_U64 = 8,
    PITH_F32 = 9,
    PITH_F64 = 10,
    PITH_CF32 = 11,
    PITH_CF64 = 12
};

/* The pith_type of a C type, such as PITH_TYPE(double) or PITH_TYPE(particle). A struct is known by its
 * name and size, so spell it as the kernel's parameter does. */
#define PITH_TYPE(type) PITH_TYPE_OR_(type, pith_struct_type(PITH_TEXT_(type), sizeof(type), alignof(type)))

/* What PITH_TYPE calls for a struct. Equal arguments give equal results, from any thread. Returns 0 for a
 * size or alignment that no C type has, for an alignment above 128, and after 4096 different types or 1 MiB
 * of their names. */
PITH_API pith_type pith_struct_type(const char *name, size_t size, size_t alignment);

/* "f64", "cf32", or a struct's name; NULL if `type` names no type. */
PITH_API const char *pith_type_name(pith_type type);

/* Bytes per element; 0 if `type` names no type. */
PITH_API pith_index pith_type_size(pith_type type);

#define PITH_TEXT_(...) #__VA_ARGS__
/* clang-format off */
#define PITH_SCALARS_(each)                                                                       \
    each(char, PITH_I8) each(bool, PITH_U8) each(int8_t, PITH_I8) each(uint8_t, PITH_U8)          \
    each(int16_t, PITH_I16) each(uint16_t, PITH_U16) each(int32_t, PITH_I32) each(uint32_t, PITH_U32) \
    each(int64_t, PITH_I64) each(uint64_t, PITH_U64) each(float, PITH_F32) each(double, PITH_F64) \
    each(long long, PITH_I64) each(unsigned long long, PITH_U64) each(pith_cf32, PITH_CF32) each(pith_cf64, PITH_CF64)

#ifdef __cplusplus
#define PITH_SCALAR_CASE_(type, constant) constexpr pith_type pith_scalar_type_(type *) { return constant; }
extern "C++" {
template <typename other> constexpr pith_type pith_scalar_type_(other *) { return 0; }
PITH_SCALARS_(PITH_SCALAR_CASE_)
}
#define PITH_SCALAR_TYPE_(type) pith_scalar_type_(static_cast<type *>(nullptr))
#define PITH_TYPE_OR_(type, other) (PITH_SCALAR_TYPE_(type) ? PITH_SCALAR_TYPE_(type) : pith_type(other))
#else
#define PITH_SCALAR_CASE_(type, constant) type *: (constant),
#define PITH_TYPE_OR_(type, other) _Generic((type *)0, PITH_SCALARS_(PITH_SCALAR_CASE_) default: (other))
#endif
/* clang-format on */

#endif
