#include "workloads/catalog.h"

void memcpy_check(const problem *p, findings *found)
{
    const pith_index total = whole(p, "min_bytes") * (((pith_index)1 << whole(p, "sizes")) - 1);
    const uint8_t *src = input(p, "src");
    const array *dst = output(p, "dst");
#pragma omp parallel for
    for (pith_index i = 0; i < total; i++)
        expect_equal(found, dst, i, src[i] ^ 0xFF);
}
