/* The host API and a kernel file's launchers, in the C that is also C++. It is compiled as each. */
#include "both_kernels.h"

#include <stdlib.h>

#define EXPECT(condition) expect(condition, #condition)

static void expect(bool holds, const char *condition)
{
    if (!holds) {
        fprintf(stderr, "not so: %s (%s)\n", condition, pith_error_message());
        exit(EXIT_FAILURE);
    }
}

int main(void)
{
    EXPECT(PITH_TYPE(double) == PITH_F64 && PITH_TYPE(size_t) == PITH_U64 && PITH_TYPE(int) == PITH_I32);
    EXPECT(PITH_TYPE(char) == PITH_I8 && PITH_TYPE(bool) == PITH_U8 && PITH_TYPE(pith_cf32) == PITH_CF32);

    /* Neither is a constant, so braces alone would not narrow them in C++. */
    size_t rows = 3;
    int cols = 4;
    pith_device *host = pith_host();
    pith_queue *queue = pith_device_queue(host);
    pith_view *a, *visits, *records, *column;
    EXPECT(!pith_view_create(host, "a", PITH_F64, PITH_SHAPE(rows, cols), &a));
    EXPECT(!pith_view_create(host, "visits", PITH_TYPE(int32_t), PITH_SHAPE(1), &visits));
    EXPECT(!pith_view_create(host, "records", PITH_TYPE(record), PITH_SHAPE(rows), &records));

    pith_loc_f32 best;
    EXPECT(!number(queue, pith_range_2d(0, 3, 0, cols), a, visits));
    EXPECT(!weigh_rows(queue, pith_league(3, PITH_AUTO), a, records));
    EXPECT(!heaviest(queue, pith_range(0, 3), &best, records));
    EXPECT(best.index == 2 && best.value == 43);

    double values[3];
    EXPECT(!pith_view_slice(a, PITH_SLICES(pith_all(), pith_at(1)), &column));
    EXPECT(!pith_view_read(column, PITH_F64, 3, values) && values[2] == 21);

    pith_view *vector;
    pith_scalar sum;
    EXPECT(!pith_view_create(host, "vector", PITH_CF64, PITH_SHAPE(rows), &vector));
    EXPECT(!pith_vector_fill(queue, vector, PITH_COMPLEX(cols, rows)));
    EXPECT(!pith_vector_scale(queue, vector, PITH_REAL(cols)));
    EXPECT(!pith_vector_sum(queue, &sum, vector) && sum.re == 48 && sum.im == 36);

    pith_view *const views[] = {a, visits, records, column, vector};
    for (size_t k = 0; k < 5; ++k)
        pith_view_release(views[k]);
    return EXIT_SUCCESS;
}
