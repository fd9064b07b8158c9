#include "solver/system/inner_product.h"

static pith_status fail_at_once(void *context, pith_status failure)
{
    (void)context;
    return failure;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): other inner products set the flag */
static pith_status agree_alone(void *context, pith_status status, bool *flag)
{
    (void)context;
    (void)flag;
    return status;
}

pith_solver_inner_product pith_local_inner_product(pith_index size)
{
    return (pith_solver_inner_product){pith_range(0, size), .total = size, .defer = fail_at_once,
                                       .agree = agree_alone};
}
