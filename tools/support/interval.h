/* The numbers that a parameter, an option or an array's elements may be. */
#ifndef PITH_SUPPORT_INTERVAL_H
#define PITH_SUPPORT_INTERVAL_H

#include <math.h>
#include <stdbool.h>

typedef struct interval {
    enum {
        UNSTATED,     /* any finite number */
        WHOLE,        /* from low to high */
        REAL,         /* from low to high */
        REAL_ABOVE,   /* without low itself */
        REAL_OR_ZERO, /* with zero as well */
        ANY_BITS      /* even NaN */
    } kind;
    double low, high;
} interval;

static inline bool interval_holds(interval range, double value)
{
    switch (range.kind) {
    case UNSTATED:
        return isfinite(value);
    case WHOLE:
        return value >= range.low && value <= range.high && value == floor(value);
    case REAL:
        return value >= range.low && value <= range.high && isfinite(value);
    case REAL_ABOVE:
        return value > range.low && value <= range.high && isfinite(value);
    case REAL_OR_ZERO:
        return value == 0 || (value >= range.low && value <= range.high);
    default:
        return true;
    }
}

#endif
