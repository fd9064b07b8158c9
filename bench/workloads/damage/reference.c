#include "workloads/catalog.h"

void damage_check(const problem *p, findings *found)
{
    const pith_index n = whole(p, "n");
    const pith_index slots = whole(p, "slots");
    const int32_t *bonds = input(p, "bonds");
    const int32_t *family = input(p, "family");
    const array *intact = output(p, "intact");
    const array *damage = output(p, "damage");
#pragma omp parallel for
    for (pith_index first = 0; first < n; first += slots) {
        pith_index node = first / slots;
        int count = 0;
        for (pith_index j = first; j < first + slots && j < n; j++)
            count += bonds[j] != -1;
        expect_equal(found, intact, node, count);
        expect_near(found, damage, node, 1 - (double)count / family[node], 1e-12);
    }
}
