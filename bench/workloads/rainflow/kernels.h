#include <pith/kernel.h>

typedef struct trend {
    double latest;        /* sample */
    bool rising, falling; /* the latest step that was not flat */
} trend;

/* Takes the next sample, and says whether the one before was a turning point. A branch would be a guess. */
static inline bool turns(trend *t, double sample)
{
    const bool rises = sample > t->latest;
    const bool falls = sample < t->latest;
    const bool turned = (rises & t->falling) | (falls & t->rising);
    t->rising = rises | (t->rising & !falls);
    t->falling = falls | (t->falling & !rises);
    t->latest = sample;
    return turned;
}

static inline void put_record(double *record, double weight, double a, double b)
{
    record[0] = weight;
    record[1] = fabs(a - b);
    record[2] = (a + b) / 2;
}

/* Samples that are searched for turning points before those are counted, which keeps the list short. */
enum { SEARCHED = 64 };

/* A history's list has the `depth` turning points that are not yet counted, and then the new ones. `lists` is
 * as long as `history`, because an oscillation that dies out keeps every sample. */
PITH_FOR(rainflow_count, i, (IN, int64_t, offsets), (IN, double, history), (OUT, double, lists),
         (OUT, int32_t, num_records), (INOUT, double, records))
{
    const pith_index begin = offsets[i];
    const pith_index end = offsets[i + 1];
    double *list = lists + begin;
    trend course = {.latest = history[begin]};
    list[0] = course.latest;
    int depth = 1;
    pith_index row = begin;
    for (pith_index first = begin + 1; first < end; first += SEARCHED) {
        int points = depth;
        for (pith_index j = first; j < pith_min(first + SEARCHED, end); j++) {
            list[points] = course.latest;
            points += turns(&course, history[j]);
        }
        if (first + SEARCHED >= end)
            list[points++] = course.latest;

        double a = list[pith_max(depth - 2, 0)];
        double b = list[depth - 1];
        for (int next = depth; next < points; next++) {
            const double c = list[next];
            while (depth >= 2 && fabs(c - b) >= fabs(b - a)) {
                put_record(&records[3 * row++], depth == 2 ? 0.5 : 1, a, b);
                if (depth == 2)
                    list[0] = b;
                depth = pith_max(depth - 2, 1);
                a = list[pith_max(depth - 2, 0)];
                b = list[depth - 1];
            }
            list[depth++] = c;
            a = b;
            b = c;
        }
    }
    for (int k = 1; k < depth; k++)
        put_record(&records[3 * row++], 0.5, list[k - 1], list[k]);
    num_records[i] = (int32_t)(row - begin);
}

#include "warp_kernels.h"
