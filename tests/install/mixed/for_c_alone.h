/* Builds only if a definition that is meant for C alone, and has a space in it, reaches every device. */
#include <pith/kernel.h>

PITH_FOR(truncate_all, i, (INOUT, double, x))
{
    x[i] = (WORDS)x[i];
}
