/* pith-bench-scatter: times scattered sums of doubles on PITH_DEVICE against plain atomics, and compares
 * them. */
#include "kernels.h"
#include "runtime/core/scoped.h"
#include "support/clock.h"

enum { REPETITIONS = 9 };

static const struct pattern {
    const char *name;
    int side, per_cell;
    pith_index points;
} patterns[] = {
    {"particles on 200 x 200, in no order", 200, 0, 1 << 23},
    {"particles on 1000 x 1000, in no order", 1000, 0, 1 << 23},
    {"particles on 4000 x 4000, in no order", 4000, 0, 1 << 23},
    {"particles on 513 x 513, sorted by cell", 513, 32, 1 << 23},
    {"assembly of 2048 x 2048 squares, two terms a corner", 2049, 2, 1 << 23},
};

static pith_status time_both(pith_device *device, const struct pattern *of, double seconds[2], double *error)
{
    pith_queue *queue = pith_device_queue(device);
    const pith_index nodes = (pith_index)of->side * of->side;
    const pith_policy points = pith_range(0, of->points);
    PITH_SCOPED(pith_view) *x = NULL;
    PITH_SCOPED(pith_view) *y = NULL;
    PITH_SCOPED(pith_view) *scattered = NULL;
    PITH_SCOPED(pith_view) *atomic = NULL;
    PITH_TRY(pith_view_create(device, "x", PITH_F64, PITH_SHAPE(of->points), &x));
    PITH_TRY(pith_view_create(device, "y", PITH_F64, PITH_SHAPE(of->points), &y));
    PITH_TRY(pith_view_create(device, "scattered", PITH_F64, PITH_SHAPE(nodes), &scattered));
    PITH_TRY(pith_view_create(device, "atomic", PITH_F64, PITH_SHAPE(nodes), &atomic));
    PITH_TRY(place_points(queue, points, of->side, of->per_cell, x, y));
    for (int turn = 0; turn < 2 * REPETITIONS; turn++) {
        const double start = clock_seconds();
        PITH_TRY(turn % 2 ? deposit_atomic(queue, points, of->side, x, y, atomic)
                          : deposit_scattered(queue, points, of->side, x, y, scattered));
        PITH_TRY(pith_queue_fence(queue));
        seconds[turn % 2] = fmin(turn < 2 ? INFINITY : seconds[turn % 2], clock_seconds() - start);
    }
    return largest_difference(queue, pith_range(0, nodes), error, scattered, atomic);
}

static pith_status time_all(pith_device *device, bool *agree)
{
    const pith_device_info *info = pith_device_describe(device);
    printf("%s: %s\n%-52s %9s %9s %6s\n", info->name, info->model, "ms", "SCATTER", "atomics", "ratio");
    for (const struct pattern *each = patterns; each < patterns + sizeof patterns / sizeof *patterns;
         each++) {
        double seconds[2], error;
        PITH_TRY(time_both(device, each, seconds, &error));
        printf("%-52s %9.3f %9.3f %6.2f%s\n", each->name, 1e3 * seconds[0], 1e3 * seconds[1],
               seconds[0] / seconds[1], error < 1e-12 ? "" : " WRONG");
        *agree &= error < 1e-12;
    }
    return PITH_OK;
}

int main(void)
{
    pith_device *device = NULL;
    bool agree = true;
    const bool has_run = !pith_device_open(NULL, &device) && !time_all(device, &agree);
    if (!has_run)
        fprintf(stderr, "pith-bench-scatter: %s\n", pith_error_message());
    pith_device_close(device);
    return has_run && agree ? EXIT_SUCCESS : EXIT_FAILURE;
}
