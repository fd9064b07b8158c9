/* A pattern for memory that no kernel should rely on. It reads as NaN in both real types. */
#ifndef PITH_BACKENDS_CHECK_POISON_H
#define PITH_BACKENDS_CHECK_POISON_H

#include <pith/scalars.h>
#include <stdbool.h>

/* On each side of a view's memory and of a piece of scratch. */
enum { PITH_GUARD_BYTES = 1024 };

/* A byte's value follows from its address, so any part of a poisoned block can be tested. */
static inline char pith_poison_at(const char *at)
{
    return (char)(0xFFFBADA5U >> 8 * ((uintptr_t)at % 4));
}

static inline void pith_poison(char *first, pith_index bytes)
{
    for (char *at = first; at < first + bytes; ++at)
        *at = pith_poison_at(at);
}

static inline bool pith_is_poisoned(const char *first, pith_index bytes)
{
    bool intact = true;
    for (const char *at = first; at < first + bytes; ++at)
        intact &= *at == pith_poison_at(at);
    return intact;
}

#endif
