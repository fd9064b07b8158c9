/* Run-time names for element types. */
#ifndef PITH_TYPES_H
#define PITH_TYPES_H

#include <pith/api.h>
#include <pith/scalars.h>
#include <stddef.h>

/* One of the constants below, or what PITH_TYPE gives for a struct. Zero names no type. */
typedef int32_t pith_type;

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
#define PITH_TYPE_OR_(type, other)                                            \
    _Generic((type *)0, char *: PITH_I8, _Bool *: PITH_U8,                    \
             int8_t *: PITH_I8, uint8_t *: PITH_U8,                           \
             int16_t *: PITH_I16, uint16_t *: PITH_U16,                       \
             int32_t *: PITH_I32, uint32_t *: PITH_U32,                       \
             int64_t *: PITH_I64, uint64_t *: PITH_U64,                       \
             float *: PITH_F32, double *: PITH_F64,                           \
             pith_cf32 *: PITH_CF32, pith_cf64 *: PITH_CF64, default: (other))
/* clang-format on */

#endif
