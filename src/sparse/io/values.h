/* Arrays in host memory, where files are read and written; among them values of any of the four scalar types.
 */
#ifndef PITH_SPARSE_IO_VALUES_H
#define PITH_SPARSE_IO_VALUES_H

#include "runtime/core/scoped.h"

#include <pith/copy.h>

/* It is not zeroed. */
static inline pith_status pith_host_array(const char *label, pith_type type, pith_index count,
                                          pith_view **array)
{
    return pith_view_create_with(pith_host(), label, type, PITH_SHAPE(count),
                                 &(pith_view_options){.uninitialized = true}, array);
}

/* Swaps the caller's reference for one to the same elements on `device`, copied only if they must be. A NULL
 * view stays NULL. The caller releases *view whatever the status. */
static inline pith_status pith_move_to(pith_device *device, pith_view **view)
{
    PITH_SCOPED(pith_view) *original = *view;
    if (original)
        PITH_TRY(pith_view_mirror(original, device, view));
    return *view == original ? PITH_OK : pith_deep_copy(*view, original);
}

static inline bool pith_is_complex(pith_type type)
{
    return type == PITH_CF32 || type == PITH_CF64;
}

typedef struct pith_values {
    void *data;
    bool single, complex;
} pith_values;

/* Of a view in host memory. */
static inline void *pith_data_of(const pith_view *view)
{
    void *data = NULL;
    pith_view_host_pointer(view, &data);
    return data;
}

static inline pith_values pith_values_at(void *data, pith_type type)
{
    return (pith_values){data, type == PITH_F32 || type == PITH_CF32, pith_is_complex(type)};
}

static inline pith_values pith_values_of(const pith_view *view)
{
    return pith_values_at(pith_data_of(view), pith_view_describe(view)->type);
}

static inline pith_cf64 pith_value_get(pith_values values, pith_index k)
{
    const float *narrow = values.data;
    const double *wide = values.data;
    if (values.complex)
        return values.single ? (pith_cf64){narrow[2 * k], narrow[2 * k + 1]}
                             : (pith_cf64){wide[2 * k], wide[2 * k + 1]};
    return (pith_cf64){values.single ? narrow[k] : wide[k], 0};
}

static inline void pith_value_set(pith_values values, pith_index k, pith_cf64 value)
{
    if (values.complex && values.single)
        ((pith_cf32 *)values.data)[k] = (pith_cf32){(float)value.re, (float)value.im};
    else if (values.complex)
        ((pith_cf64 *)values.data)[k] = value;
    else if (values.single)
        ((float *)values.data)[k] = (float)value.re;
    else
        ((double *)values.data)[k] = value.re;
}

#endif
