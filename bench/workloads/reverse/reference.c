#include "workloads/catalog.h"

void reverse_check(const problem *p, findings *found)
{
    const pith_index n = whole(p, "n");
    const bool reversed = whole(p, "passes") % 2;
    const int32_t *before = input(p, "data");
    const array *after = output(p, "data");
    for (pith_index i = 0; i < n; i++)
        expect_equal(found, after, i, before[reversed ? n - 1 - i : i]);
}
