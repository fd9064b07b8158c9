#include <pith/kernel.h>

PITH_FUSE_PRODUCTS;

static inline double short_of(double c, double a, double b)
{
    return c - a * b;
}

/* The last of these has a product that is converted before it is added. */
PITH_FOR(must_fuse, i, (VALUE, double, a), (VALUE, double, b), (VALUE, double, c), (VALUE, float, f),
         (OUT, double, out))
{
    const double kept = a * b;
    out[0] = a * b - c;
    out[1] = short_of(c, a, b);
    out[2] = -c + a * b;
    out[3] = c;
    out[3] -= a * b;
    out[4] = a * b - b * a;
    out[5] = -a * b + b * a;
    out[6] = kept - c;
    out[7] = c - kept;
    out[8] = f * f - (1 + 0x1p-11F);
    out[9] = f * f - (1 + 0x1p-11);
}
