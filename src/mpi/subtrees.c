#include "mpi/subtrees.h"

#include "runtime/core/integers.h"

#include <string.h>

static char *root(pith_forest *forest, const pith_kernel_ *kernel, pith_index k)
{
    return forest->values + k * kernel->value_size;
}

static void join_last_two(pith_forest *forest, const pith_kernel_ *kernel)
{
    const pith_index last = --forest->head.roots;
    kernel->join(root(forest, kernel, last - 1), root(forest, kernel, last));
}

void pith_forest_add(pith_forest *forest, const pith_kernel_ *kernel, const void *value, pith_index leaves)
{
    pith_forest_head *head = &forest->head;
    pith_index at = head->end;
    head->end += leaves;
    memcpy(root(forest, kernel, head->roots++), value, (size_t)kernel->value_size);
    /* While the newest root is a right child whose sibling is here. */
    for (; (at & leaves) && at - leaves >= head->first; at -= leaves, leaves *= 2)
        join_last_two(forest, kernel);
}

void pith_forest_merge(pith_forest *forest, const pith_kernel_ *kernel, const pith_forest *next)
{
    const char *value = next->values;
    for (pith_index at = next->head.first, leaves; at < next->head.end; at += leaves) {
        leaves = pith_power_below(next->head.end - at);
        while (at & (leaves - 1))
            leaves /= 2;
        pith_forest_add(forest, kernel, value, leaves);
        value += kernel->value_size;
    }
}

void pith_forest_close(pith_forest *forest, const pith_kernel_ *kernel)
{
    if (forest->head.roots == 0)
        kernel->start(forest->values);
    while (forest->head.roots > 1)
        join_last_two(forest, kernel);
    forest->head.roots = 1;
}
