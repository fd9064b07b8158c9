/* Host arrays of any of the four scalar types. */
#ifndef PITH_SPARSE_IO_VALUES_H
#define PITH_SPARSE_IO_VALUES_H

#include "algorithms/operands.h"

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

static inline pith_values pith_values_of(const pith_view *view)
{
    const pith_type type = view->info.type;
    return (pith_values){pith_data_of(view), pith_real_type(type) == PITH_F32,
                         pith_type_in(type, PITH_COMPLEX_TYPES)};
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
