#include <pith/kernel.h>

/* Samples that are searched for turning points at a time, without a branch. */
enum { BATCH = PITH_ON_CPU ? 128 : 16 };

/* The list of turning points that are not yet counted, with copies of its last two, a and b. */
typedef struct counter {
    PITH_GLOBAL double *list;
    PITH_GLOBAL double *records;
    double a, b;
    int32_t depth, emitted;
} counter;

PITH_FUNCTION void emit(counter *s, double weight, double a, double b)
{
    PITH_GLOBAL double *record = s->records + 3 * (pith_index)s->emitted++;
    record[0] = weight;
    record[1] = fabs(a - b);
    record[2] = (a + b) / 2;
}

PITH_FUNCTION void append_point(counter *s, double c)
{
    while (s->depth >= 2 && fabs(c - s->b) >= fabs(s->b - s->a)) {
        emit(s, s->depth == 2 ? 0.5 : 1, s->a, s->b);
        if (s->depth == 2) {
            s->list[0] = s->b;
            s->depth = 1;
        } else {
            s->depth -= 2;
            s->b = s->list[s->depth - 1];
            s->a = s->list[pith_max(s->depth - 2, 0)];
        }
    }
    s->list[s->depth++] = c;
    s->a = s->b;
    s->b = c;
}

/* `lists` is as long as `history`, because an oscillation that dies out keeps every sample. */
PITH_FOR(rainflow_count, i, (IN, int64_t, offsets), (IN, double, history), (OUT, double, lists),
         (OUT, int32_t, num_records), (INOUT, double, records))
{
    const pith_index begin = offsets[i];
    const pith_index last = offsets[i + 1] - 1;
    counter s = {0};
    s.list = lists + begin;
    s.records = records + 3 * begin;
    double latest = history[begin];
    int slope = 0; /* of the latest step that was not flat */
    append_point(&s, latest);

    for (pith_index first = begin + 1; first <= last; first += BATCH) {
        /* A GPU pads the last batch with the last sample, which changes nothing, and unrolls every batch. */
        const int samples = PITH_ON_CPU ? (int)pith_min(last + 1 - first, BATCH) : BATCH;
        double points[BATCH + 1];
        int count = 0;
        PITH_UNROLL
        for (int k = 0; k < samples; k++) {
            const double sample = history[pith_min(first + k, last)];
            const int step = (sample > latest) - (sample < latest);
            points[count] = latest;
            count += step * slope < 0;
            slope = step ? step : slope;
            latest = sample;
        }
        points[count] = latest;
        count += first + BATCH > last;
        for (int k = 0; k < count; k++)
            append_point(&s, points[k]);
    }

    for (int32_t k = 1; k < s.depth; k++)
        emit(&s, 0.5, s.list[k - 1], s.list[k]);
    num_records[i] = s.emitted;
}
