/* Searching a sorted array, within a kernel. */
#ifndef PITH_ALGORITHMS_BINARY_SEARCH_H
#define PITH_ALGORITHMS_BINARY_SEARCH_H

#include <pith/kernel.h>

/* The first place in [begin, end) at which `sorted` is not below `key`, or `end`. */
static inline pith_index pith_first_from(const int32_t *sorted, pith_index begin, pith_index end, int32_t key)
{
    while (begin < end) {
        const pith_index middle = (begin + end) / 2;
        if (sorted[middle] < key)
            begin = middle + 1;
        else
            end = middle;
    }
    return begin;
}

#endif
