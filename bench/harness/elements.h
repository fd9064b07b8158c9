/* Single elements of an array whose real or integer type is known only at run time. */
#ifndef HARNESS_ELEMENTS_H
#define HARNESS_ELEMENTS_H

#include <pith/types.h>
#include <stdbool.h>

static inline bool is_real_type(pith_type type)
{
    return type == PITH_F32 || type == PITH_F64;
}

/* A u64 keeps its bits. */
static inline int64_t integer_at(pith_type type, const void *data, pith_index i)
{
    switch (type) {
    case PITH_I8:
        return ((const int8_t *)data)[i];
    case PITH_U8:
        return ((const uint8_t *)data)[i];
    case PITH_I16:
        return ((const int16_t *)data)[i];
    case PITH_U16:
        return ((const uint16_t *)data)[i];
    case PITH_I32:
        return ((const int32_t *)data)[i];
    case PITH_U32:
        return ((const uint32_t *)data)[i];
    default:
        return ((const int64_t *)data)[i];
    }
}

static inline double number_at(pith_type type, const void *data, pith_index i)
{
    if (type == PITH_F32)
        return ((const float *)data)[i];
    return type == PITH_F64 ? ((const double *)data)[i] : (double)integer_at(type, data, i);
}

/* `value` must be in the type's range. */
static inline void set_number_at(pith_type type, void *data, pith_index i, double value)
{
    if (type == PITH_F32)
        ((float *)data)[i] = (float)value;
    else if (type == PITH_F64)
        ((double *)data)[i] = value;
    else if (type == PITH_I8 || type == PITH_U8)
        ((uint8_t *)data)[i] = (uint8_t)(int64_t)value;
    else if (type == PITH_I16 || type == PITH_U16)
        ((uint16_t *)data)[i] = (uint16_t)(int64_t)value;
    else if (type == PITH_I32 || type == PITH_U32)
        ((uint32_t *)data)[i] = (uint32_t)(int64_t)value;
    else
        ((int64_t *)data)[i] = (int64_t)value;
}

#endif
