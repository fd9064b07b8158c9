/* Patterns for memory that no kernel should rely on. */
#ifndef PITH_BACKENDS_CHECK_POISON_H
#define PITH_BACKENDS_CHECK_POISON_H

#include <pith/types.h>
#include <stdbool.h>

/* On each side of a view's memory and of a piece of scratch. */
enum { PITH_GUARD_BYTES = 1024 };

/* Repeated, this word is a NaN in both real types. */
#define PITH_POISON 0xFFFBADA5U

/* Arithmetic would fiber that quiet NaN back unchanged, and hide a stray `y[n] += 1`. So a guard zone holds a
 * signalling NaN of its own type; a struct is taken to hold floats. */
static inline uint32_t pith_guard_word(pith_type type)
{
    return type == PITH_F64 || type == PITH_CF64 ? 0xFFF5ADA5U : 0xFFA5ADA5U;
}

/* A byte's value follows from its address, so a block may start anywhere. */
static inline char pith_poison_at(const char *at, uint32_t word)
{
    return (char)(word >> 8 * ((uintptr_t)at % 4));
}

static inline void pith_poison(char *first, pith_index bytes, uint32_t word)
{
    for (char *at = first; at < first + bytes; ++at)
        *at = pith_poison_at(at, word);
}

/* The zones on both sides of a block. */
static inline void pith_guard(char *first, pith_index bytes, pith_type type)
{
    pith_poison(first - PITH_GUARD_BYTES, PITH_GUARD_BYTES, pith_guard_word(type));
    pith_poison(first + bytes, PITH_GUARD_BYTES, pith_guard_word(type));
}

static inline bool pith_guards_hold(const char *first, pith_index bytes, pith_type type)
{
    bool intact = true;
    for (const char *before = first - PITH_GUARD_BYTES, *after = first + bytes; before < first;
         ++before, ++after)
        intact &= *before == pith_poison_at(before, pith_guard_word(type)) &&
                  *after == pith_poison_at(after, pith_guard_word(type));
    return intact;
}

#endif
