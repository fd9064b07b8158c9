#include "workloads/catalog.h"

#include <stdlib.h>

/* Returns their number. */
static pith_index find_turning_points(const double *samples, pith_index length, double *points)
{
    pith_index distinct = 0;
    for (pith_index j = 0; j < length; j++)
        if (j == 0 || samples[j] != samples[j - 1])
            points[distinct++] = samples[j];
    const double final = points[distinct - 1];
    double before = points[0];
    pith_index count = 1;
    for (pith_index j = 1; j + 1 < distinct; j++) {
        double here = points[j];
        if ((here > before) == (here > points[j + 1]))
            points[count++] = here;
        before = here;
    }
    points[count] = final;
    return count + 1;
}

static void expect_record(findings *found, const array *records, pith_index row, double weight,
                          const double *pair)
{
    expect_near(found, records, 3 * row, weight, 0);
    expect_near(found, records, 3 * row + 1, fabs(pair[1] - pair[0]), 0);
    expect_near(found, records, 3 * row + 2, 0.5 * (pair[0] + pair[1]), 0);
}

/* Checks the records from `row` on, and returns the row after them. The list overwrites the points. */
static pith_index expect_cycles(findings *found, const array *records, pith_index row, double *list,
                                pith_index points)
{
    pith_index size = 0;
    for (pith_index j = 0; j < points; j++) {
        list[size++] = list[j];
        while (size >= 3 && fabs(list[size - 1] - list[size - 2]) >= fabs(list[size - 2] - list[size - 3])) {
            const bool is_oldest = size == 3;
            expect_record(found, records, row++, is_oldest ? 0.5 : 1, list + size - 3);
            const pith_index removed = is_oldest ? 1 : 2;
            for (pith_index k = size - 3; k + removed < size; k++)
                list[k] = list[k + removed];
            size -= removed;
        }
    }
    for (pith_index j = 0; j + 1 < size; j++)
        expect_record(found, records, row++, 0.5, list + j);
    return row;
}

void rainflow_check(const problem *p, findings *found)
{
    const pith_index n = whole(p, "num_histories");
    const int64_t *offsets = input(p, "offsets");
    const double *history = input(p, "history");
    const array *num_records = output(p, "num_records");
    const array *records = output(p, "records");
#pragma omp parallel for schedule(dynamic, 64)
    for (pith_index i = 0; i < n; i++) {
        const pith_index length = offsets[i + 1] - offsets[i];
        double *points = reference_memory(found, length, sizeof *points);
        if (!points)
            continue;
        const pith_index count = find_turning_points(history + offsets[i], length, points);
        const pith_index end = expect_cycles(found, records, offsets[i], points, count);
        expect_equal(found, num_records, i, end - offsets[i]);
        for (pith_index unused = 3 * end; unused < 3 * offsets[i + 1]; unused++)
            expect_near(found, records, unused, 0, 0);
        free(points);
    }
}
