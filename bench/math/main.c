/* pith-bench-math [NAME]: times each math function, or one, on PITH_DEVICE against the device's own, and
 * compares their sums.
 */
#include "native_kernels.h"
#include "own_kernels.h"
#include "runtime/core/scoped.h"
#include "support/clock.h"

#include <pith/random.h>
#include <stdlib.h>
#include <string.h>

enum { TURNS = 64, REPETITIONS = 7, CHECKED = 1024 };

typedef pith_status summer(pith_queue *queue, pith_policy range, int place, int turns, pith_view *x,
                           pith_view *y, pith_view *z);

typedef struct {
    pith_device *device;
    pith_type type;
    pith_index count;
} setting;

/* From `low` to `high`, in no order. */
static pith_status make_arguments(setting s, double low, double high, uint64_t stream, pith_view **made)
{
    PITH_TRY(pith_view_create(s.device, "arguments", s.type, PITH_SHAPE(s.count), made));
    void *values = malloc((size_t)s.count * sizeof(double));
    for (pith_index i = 0; values && i < s.count; i++) {
        const double value = low + (high - low) * pith_random_uniform_f64(1, stream, (uint64_t)i);
        if (s.type == PITH_F32)
            ((float *)values)[i] = (float)value;
        else
            ((double *)values)[i] = value;
    }
    const pith_status status = pith_view_write(*made, s.type, s.count, values);
    free(values);
    return status;
}

/* The least time of each kernel, and the mean of its first sums. */
static pith_status time_both(setting s, int place, double seconds[2], double means[2])
{
    summer *const kernels[2] = {s.type == PITH_F32 ? own_f32 : own_f64,
                                s.type == PITH_F32 ? native_f32 : native_f64};
    const bool within_one = place == asin_place || place == acos_place || place == atanh_place;
    PITH_SCOPED(pith_view) *x = NULL;
    PITH_SCOPED(pith_view) *y = NULL;
    PITH_SCOPED(pith_view) *z = NULL;
    PITH_SCOPED(pith_view) *first = NULL;
    PITH_TRY(make_arguments(s, place == acosh_place ? 1 : 0.01, within_one ? 0.95 : 5, 0, &x));
    PITH_TRY(make_arguments(s, 0.5, 3, 1, &y));
    PITH_TRY(pith_view_create(s.device, "sums", s.type, PITH_SHAPE(s.count), &z));
    PITH_TRY(pith_view_slice(z, PITH_SLICES(pith_span(0, CHECKED)), &first));
    pith_queue *queue = pith_device_queue(s.device);
    for (int turn = 0; turn < 2 * REPETITIONS; turn++) {
        const double start = clock_seconds();
        PITH_TRY(kernels[turn % 2](queue, pith_range(0, s.count), place, TURNS, x, y, z));
        PITH_TRY(pith_queue_fence(queue));
        seconds[turn % 2] = fmin(turn < 2 ? INFINITY : seconds[turn % 2], clock_seconds() - start);
        union {
            float narrow[CHECKED];
            double wide[CHECKED];
        } sums;
        PITH_TRY(pith_view_read(first, s.type, CHECKED, &sums));
        means[turn % 2] = 0;
        for (int i = 0; i < CHECKED; i++)
            means[turn % 2] += fabs(s.type == PITH_F32 ? sums.narrow[i] : sums.wide[i]) / CHECKED;
    }
    return PITH_OK;
}

static pith_status time_all(pith_device *device, const char *only, bool *agree)
{
#define NAME_OF(name) #name,
    static const char *const names[] = {TIMED_FUNCTIONS(NAME_OF, NAME_OF)};
    const pith_device_info *info = pith_device_describe(device);
    const pith_index count = (pith_index)info->compute_units << (info->is_gpu ? 14 : 12);
    printf("%s: %s\n%-12s %10s %10s %7s\n", info->name, info->model, "ps a call", "Pith", "native", "ratio");
    double logs = 0, worst = 0;
    for (int k = 0; k < 2 * FUNCTION_COUNT; k++) {
        if (only && strcmp(only, names[k / 2]) != 0)
            continue;
        double seconds[2], means[2];
        PITH_TRY(time_both((setting){device, k % 2 ? PITH_F32 : PITH_F64, count}, k / 2, seconds, means));
        const double ratio = seconds[0] / seconds[1], scale = 1e12 / TURNS / (double)count;
        const bool is_same = fabs(means[0] - means[1]) <= (k % 2 ? 1e-5 : 1e-13) * means[1];
        printf("%s%-*s %10.3f %10.3f %7.2f%s\n", names[k / 2], 12 - (int)strlen(names[k / 2]),
               k % 2 ? "f" : "", seconds[0] * scale, seconds[1] * scale, ratio, is_same ? "" : " WRONG");
        *agree &= is_same;
        logs += log(ratio);
        worst = fmax(worst, ratio);
    }
    printf("Pith's time over the native one: geometric mean %.2f, worst %.2f\n",
           exp(logs / (only ? 2 : 2 * FUNCTION_COUNT)), worst);
    return PITH_OK;
}

int main(int argc, char **argv)
{
    pith_device *device = NULL;
    bool agree = true;
    const bool has_run =
        !pith_device_open(NULL, &device) && !time_all(device, argc > 1 ? argv[1] : NULL, &agree);
    if (!has_run)
        fprintf(stderr, "pith-bench-math: %s\n", pith_error_message());
    pith_device_close(device);
    return has_run && agree ? EXIT_SUCCESS : EXIT_FAILURE;
}
