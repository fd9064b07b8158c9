#include "harness/limits/measure.h"
#include "support/clock.h"

#include "limit_kernels.h"

#include <pith/pith.h>

static const double seconds_per_kernel = 0.04;
enum { FEWEST_TIMINGS = 2, GPU_ROUNDS = 16, MEBIBYTE = 1 << 20 };

typedef struct operands {
    pith_queue *queue;
    pith_policy all;
    pith_view *a, *b, *c;
    int rounds;
} operands;

static void operands_drop(operands *on)
{
    pith_view_release(on->a);
    pith_view_release(on->b);
    pith_view_release(on->c);
}

typedef pith_status launcher(const operands *on);

static pith_status copy(const operands *on)
{
    return limit_copy(on->queue, on->all, on->a, on->b);
}

static pith_status triad(const operands *on)
{
    return limit_triad(on->queue, on->all, on->a, on->b, on->c);
}

static pith_status dot(const operands *on)
{
    double sum;
    return limit_dot(on->queue, on->all, &sum, on->b, on->c);
}

/* The chains settle near b / (1 - a), far from overflow and from subnormal numbers. */
static pith_status arithmetic(const operands *on)
{
    if (pith_view_describe(on->a)->type == PITH_F32)
        return limit_arithmetic_f32(on->queue, on->all, on->rounds, 0.7F, 0.1F, on->a);
    return limit_arithmetic_f64(on->queue, on->all, on->rounds, 0.7, 0.1, on->a);
}

/* Raises *rate to `amount` over the least time of a launch. The first launch, which compiles, starts the
 * clock. */
static pith_status raise_rate(launcher *launch, const operands *on, double amount, double *rate)
{
    double deadline = 0;
    for (int k = 0; k < FEWEST_TIMINGS || clock_seconds() < deadline; k++) {
        double start = clock_seconds();
        PITH_TRY(launch(on));
        PITH_TRY(pith_queue_fence(on->queue));
        *rate = fmax(*rate, amount / (clock_seconds() - start));
        if (!k)
            deadline = clock_seconds() + seconds_per_kernel;
    }
    return PITH_OK;
}

static pith_status make_array(pith_queue *queue, pith_type type, pith_index n, pith_view **view)
{
    const pith_view_options options = {.uninitialized = true};
    PITH_TRY(pith_view_create_with(pith_queue_device(queue), "limit", type, PITH_SHAPE(n), &options, view));
    return type == PITH_F32 ? pith_fill(queue, *view, type, &(float){0.3F})
                            : pith_fill(queue, *view, type, &(double){0.3});
}

/* Eight times the cache in all. On a GPU a pass must also dwarf the cost of a launch. */
static pith_status measure_bandwidth(pith_device *device, double *rate)
{
    const pith_device_info *info = pith_device_describe(device);
    pith_device_usage usage = {0};
    PITH_TRY(pith_device_get_usage(device, &usage));
    double wanted = fmax(8 * (double)info->cache_bytes, (info->is_gpu ? 6144.0 : 192.0) * MEBIBYTE);
    double n = floor(fmin(wanted, (double)usage.available_bytes / 2) / 24);
    PITH_SCOPED(operands) on = {.queue = pith_device_queue(device), .all = pith_range(0, (pith_index)n)};
    PITH_TRY(make_array(on.queue, PITH_F64, (pith_index)n, &on.a));
    PITH_TRY(make_array(on.queue, PITH_F64, (pith_index)n, &on.b));
    PITH_TRY(make_array(on.queue, PITH_F64, (pith_index)n, &on.c));
    PITH_TRY(raise_rate(copy, &on, 16 * n, rate));
    PITH_TRY(raise_rate(triad, &on, 24 * n, rate));
    return raise_rate(dot, &on, 16 * n, rate);
}

static pith_status measure_arithmetic(pith_device *device, pith_type type, double *rate)
{
    const pith_device_info *info = pith_device_describe(device);
    pith_index n = (pith_index)info->compute_units * (info->is_gpu ? 1 << 17 : 1 << 16);
    PITH_SCOPED(operands)
    on = {
        .queue = pith_device_queue(device), .all = pith_range(0, n), .rounds = info->is_gpu ? GPU_ROUNDS : 1};
    PITH_TRY(make_array(on.queue, type, n, &on.a));
    return raise_rate(arithmetic, &on, (double)n * on.rounds * LIMIT_ROUND_OPERATIONS, rate);
}

outcome measure_limits(pith_device *device, limits *found)
{
    *found = (limits){0};
    PITH_TRY(outcome_of(measure_bandwidth(device, &found->bytes_per_second)));
    PITH_TRY(outcome_of(measure_arithmetic(device, PITH_F32, &found->f32_per_second)));
    return outcome_of(measure_arithmetic(device, PITH_F64, &found->f64_per_second));
}
