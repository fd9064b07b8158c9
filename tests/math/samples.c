#include "samples.h"

#include "runtime/core/scoped.h"
#include "support.h"

#include <float.h>
#include <math.h>
#include <pith/random.h>

#define DESCRIBE(name, arity, bound) {#name, bound},
const function functions[FUNCTION_COUNT] = {FUNCTIONS(DESCRIBE)};

/* Of either sign. The last two lie nearest of all floats and doubles to a multiple of pi / 2. */
static double special(int k, bool is_float)
{
    const double both[] = {0,   INFINITY, NAN,  1,   2,   3,     4,     5,  8,  10,  27,
                           100, 0.5,      0.25, 1.5, 2.5, 2.625, 0.625, 20, 23, 1e10};
    const double floats[] = {FLT_TRUE_MIN,    FLT_MIN,      FLT_MAX,    1 - FLT_EPSILON / 2,
                             1 + FLT_EPSILON, 0x1p23 - 0.5, 0x1p23 + 1, 0x1p24,
                             88.7F,           89.4F,        103.9F,     35.04F,
                             0x1p16,          0x1.f37c8ap95};
    const double doubles[] = {DBL_TRUE_MIN,    DBL_MIN,
                              DBL_MAX,         1 - DBL_EPSILON / 2,
                              1 + DBL_EPSILON, 0x1p52 - 0.5,
                              0x1p52 + 1,      0x1p53,
                              709.7,           710.4,
                              745.1,           171.6,
                              0x1p36,          0x1.6ac5b262ca1ffp849};
    const size_t at = (size_t)k / 2 % (COUNT(both) + COUNT(floats));
    const size_t own = at - COUNT(both);
    const double size = at < COUNT(both) ? both[at] : is_float ? floats[own] : doubles[own];
    return k % 2 ? -size : size;
}

static double drawn(pith_random_block bits, bool is_float)
{
    const double u = ldexp((double)(((uint64_t)bits.word[0] << 32 | bits.word[1]) >> 11), -53);
    const double sign = bits.word[2] & 1 ? -1 : 1,
                 tiny = ldexp(u - 0.5, -(int)(bits.word[3] % (is_float ? 24 : 53)));
    const int widest = is_float ? 128 : 1024, whole = (int)(bits.word[3] >> 8);
    switch (bits.word[2] / 2 % 10) {
    case 0:
        return sign * ldexp(1 + u, whole % (2 * widest + 50) - widest - 50);
    case 1:
        return sign * ldexp(1 + u, whole % 80 - 40);
    case 2:
    case 3:
        return sign * u;
    case 4:
    case 5:
        return sign * 4 * u;
    case 6:
        return sign * u * (whole % 2 ? 30 : 1.1 * widest);
    case 7:
        return sign * (whole % 3 + tiny);
    case 8:
        return sign * (whole % 400 / 2.0 + (whole & 512 ? tiny : 0));
    default:
        return sign * (whole % (1 << bits.word[3] % 24)) * M_PI_2;
    }
}

/* For pow, an exponent that takes the result anywhere in the type's range. */
static double far_exponent(double x, double y, bool is_float)
{
    const double octaves = fabs(x) > 0.5 && fabs(x) < 2 ? 1.4 * (fabs(x) - 1) : logb(x);
    return fmod(y * 1000, 1) * (is_float ? 150 : 1075) / octaves;
}

void draw_arguments(batch *b, int number)
{
    enum { SIDE = 70 };
    for (int k = 0; k < SAMPLES; ++k) {
        const uint64_t draw = (uint64_t)number * SAMPLES + (uint64_t)k;
        const bool is_special = number == 0 && k < SIDE * SIDE;
        double x = is_special ? special(k % SIDE, b->is_float) : drawn(pith_philox(1, 0, draw), b->is_float);
        double y = is_special ? special(k / SIDE, b->is_float) : drawn(pith_philox(1, 1, draw), b->is_float);
        if (b->place == pow_place && !is_special && k % 2) {
            x = fabs(x);
            y = far_exponent(x, y, b->is_float);
        }
        if (b->place == ldexp_place)
            y = isnan(y) ? 0 : trunc(fmax(fmin(k % 2 ? y : 2 * y, 0x1p30), -0x1p31));
        b->x[k] = b->is_float ? (float)x : x;
        b->y[k] = b->is_float ? (float)y : y;
    }
}

static pith_type type_of(const batch *b)
{
    return b->is_float ? PITH_F32 : PITH_F64;
}

static pith_view *view_of(const batch *b, pith_device *device, const double *values)
{
    float narrow[SAMPLES];
    for (int k = 0; k < SAMPLES; ++k)
        narrow[k] = (float)values[k];
    pith_view *made = NULL;
    assert_ok(pith_view_create(device, "values", type_of(b), PITH_SHAPE(SAMPLES), &made));
    assert_ok(pith_view_write(made, type_of(b), SAMPLES, b->is_float ? (const void *)narrow : values));
    return made;
}

void evaluate(batch *b, pith_device *device, evaluator *kernel)
{
    PITH_SCOPED(pith_view) *x = view_of(b, device, b->x);
    PITH_SCOPED(pith_view) *y = view_of(b, device, b->y);
    PITH_SCOPED(pith_view) *z = view_of(b, device, b->x);
    float narrow[SAMPLES] = {0};
    assert_ok(kernel(pith_device_queue(device), pith_range(0, SAMPLES), b->place, x, y, z));
    assert_ok(pith_view_read(z, type_of(b), SAMPLES, b->is_float ? (void *)narrow : b->z));
    for (int k = 0; k < SAMPLES; ++k) {
        b->z[k] = b->is_float ? narrow[k] : b->z[k];
        b->z[k] = isnan(b->z[k]) ? NAN : b->z[k];
    }
}
