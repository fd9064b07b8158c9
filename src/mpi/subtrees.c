#include "mpi/subtrees.h"

#include <string.h>

static char *root(pith_subtrees *subtrees, const pith_kernel_ *kernel, pith_index k)
{
    return subtrees->values + k * kernel->value_size;
}

static void join_last_two(pith_subtrees *subtrees, const pith_kernel_ *kernel)
{
    const pith_index last = --subtrees->head.roots;
    kernel->join(root(subtrees, kernel, last - 1), root(subtrees, kernel, last));
}

void pith_subtrees_add(pith_subtrees *subtrees, const pith_kernel_ *kernel, const void *value,
                       pith_index leaves)
{
    pith_subtrees_head *head = &subtrees->head;
    pith_index at = head->end;
    head->end += leaves;
    memcpy(root(subtrees, kernel, head->roots++), value, (size_t)kernel->value_size);
    /* While the newest root is a right child whose sibling is here. */
    for (; (at & leaves) && at - leaves >= head->first; at -= leaves, leaves *= 2)
        join_last_two(subtrees, kernel);
}

void pith_subtrees_merge(pith_subtrees *subtrees, const pith_kernel_ *kernel, const pith_subtrees *next)
{
    const char *value = next->values;
    for (pith_index at = next->head.first, leaves; at < next->head.end; at += leaves) {
        leaves = pith_power_below(next->head.end - at);
        while (at & (leaves - 1))
            leaves /= 2;
        pith_subtrees_add(subtrees, kernel, value, leaves);
        value += kernel->value_size;
    }
}

void pith_subtrees_close(pith_subtrees *subtrees, const pith_kernel_ *kernel)
{
    if (subtrees->head.roots == 0)
        kernel->start(subtrees->values);
    while (subtrees->head.roots > 1)
        join_last_two(subtrees, kernel);
    subtrees->head.roots = 1;
}
