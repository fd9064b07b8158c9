/* Builds only if the target's standard, options and definitions reach every device, even those that are meant
 * for C alone and have a space in them. */
#include <limits.h>
#include <pith/kernel.h>

#if __STDC_VERSION__ != 201112L || !defined __STRICT_ANSI__ || CHAR_BIT != BITS || CHAR_MIN != LEAST || \
    CHAR_MAX != MOST
#error "a setting of the target is missing"
#endif

PITH_FOR(truncate_all, i, (INOUT, double, x))
{
    x[i] = (WORDS)x[i];
}
