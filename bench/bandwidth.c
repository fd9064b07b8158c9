/* Triad and dot against the device's own copy, and a sparse product against the best of the three. */
#include "baselines.h"
#include "workloads/stream/kernels.h"

enum { POISSON_SIDE = 300 };

typedef struct {
    pith_queue *queue;
    pith_index n;
    pith_view *a, *b, *c, *x, *y;
    pith_matrix *matrix;
} operands;

static void copy(void *context)
{
    operands *on = context;
    require(pith_copy(on->queue, on->a, on->b));
    require(pith_queue_fence(on->queue));
}

static void triad(void *context)
{
    operands *on = context;
    require(stream_triad(on->queue, pith_range(0, on->n), on->a, on->b, 0.4, on->c));
    require(pith_queue_fence(on->queue));
}

static void dot(void *context)
{
    operands *on = context;
    double sum;
    require(stream_dot(on->queue, pith_range(0, on->n), &sum, on->b, on->c));
}

static void multiply(void *context)
{
    operands *on = context;
    require(pith_matrix_multiply(on->queue, PITH_REAL(1), on->matrix, on->x, PITH_REAL(0), on->y));
    require(pith_queue_fence(on->queue));
}

static pith_view *scattered(pith_queue *queue, pith_index n)
{
    pith_view *view;
    require(pith_view_create(pith_queue_device(queue), "operand", PITH_F64, PITH_SHAPE(n), &view));
    require(pith_random_fill_uniform(queue, view, 1, (uint64_t)n));
    return view;
}

void measure_bandwidth(pith_device *device, pith_index n, bool with_product)
{
    pith_queue *queue = pith_device_queue(device);
    operands on = {queue, n, scattered(queue, n), scattered(queue, n), scattered(queue, n), NULL, NULL, NULL};
    if (with_product) {
        require(pith_matrix_generate(queue, PITH_POISSON_3D, POISSON_SIDE, NULL, &on.matrix));
        on.x = scattered(queue, pith_matrix_describe(on.matrix)->cols);
        on.y = scattered(queue, pith_matrix_describe(on.matrix)->rows);
    }
    double seconds[4];
    race(&on, with_product ? 4 : 3, (contender *const[]){copy, triad, dot, multiply}, seconds);

    const double gigabytes = 8e-9 * (double)n;
    const double rates[3] = {2 * gigabytes / seconds[0], 3 * gigabytes / seconds[1],
                             2 * gigabytes / seconds[2]};
    printf("n = %9ld  copy %.0f GB/s  triad %.0f GB/s (%.1f%%)  dot %.0f GB/s (%.1f%%)\n", n, rates[0],
           rates[1], 100 * rates[1] / rates[0], rates[2], 100 * rates[2] / rates[0]);
    if (with_product) {
        /* Each entry's value and column, and each row's offset, x and y, moved once. */
        const pith_matrix_info *info = pith_matrix_describe(on.matrix);
        const double rate = 1e-9 * (double)(12 * info->entries + 24 * info->rows) / seconds[3];
        printf("SpMV on poisson3d:%d  %.3f ms  %.0f GB/s (%.1f%% of the best of those)\n", POISSON_SIDE,
               1e3 * seconds[3], rate, 100 * rate / fmax(rates[0], fmax(rates[1], rates[2])));
    }
    pith_view *const views[] = {on.a, on.b, on.c, on.x, on.y};
    for (size_t k = 0; k < sizeof views / sizeof(pith_view *); ++k)
        pith_view_release(views[k]);
    pith_matrix_release(on.matrix);
}
