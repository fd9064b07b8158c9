/* Along either axis, the two recurrences amount to a convolution with POLE^|distance| of the line, mirrored
 * at its ends, and POLE^(REACH + 1) is below single precision. So every pixel can be filtered by itself. */
#include <pith/kernel.h>

PITH_FUSE_PRODUCTS;

#define POLE (-0.26794919243112270647F)
#define GAIN 3 /* of both axes together */

enum { REACH = 12 };

/* The sample that stands at any place of a line. The filter's starting sum stops at the line's end, so a
 * short line is mirrored only once at its start; beyond that are zeros, and this is `length` or more. */
static inline int mirrored(int place, int length)
{
    const int before_end = place < length ? place : 2 * length - 1 - place;
    return before_end < 0 ? -1 - before_end : before_end;
}

static inline float sample_at(const float *line, pith_index stride, int length, int place)
{
    const int k = mirrored(place, length);
    return k < length ? line[k * stride] : 0;
}

static inline float convolve(const float *line, pith_index stride, int length, int place)
{
    float sum = 0;
    for (int distance = REACH; distance > 0; distance--)
        sum = POLE * (sum + sample_at(line, stride, length, place - distance) +
                      sample_at(line, stride, length, place + distance));
    return line[place * stride] + sum;
}

PITH_FOR_2D(cbsfil_columns, y, x, (VALUE, int, height), (VALUE, int, width), (IN, float, image),
            (OUT, float, halfway))
{
    halfway[y * width + x] = convolve(image + x, width, height, (int)y);
}

PITH_FOR_2D(cbsfil_rows, y, x, (VALUE, int, width), (IN, float, halfway), (OUT, float, image))
{
    image[y * width + x] = GAIN * convolve(halfway + y * width, 1, width, (int)x);
}

#include "cbsfil_in_place.h"
