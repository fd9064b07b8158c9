/* The workloads as a C programmer would write them with OpenMP alone. */
#include "formulas.h"
#include "peer.h"

#include <omp.h>

static const char *empty_launch(task *t)
{
    const int64_t n = task_whole(t, "n");
    int32_t *mark = task_array(t, "mark");
#pragma omp parallel for
    for (int64_t i = 0; i < n; i++)
        if (i == n - 1)
            *mark = 1;
    return NULL;
}

static const char *triad(task *t)
{
    const int64_t n = task_whole(t, "n");
    const double s = task_real(t, "scalar");
    const double *b = task_array(t, "b");
    const double *c = task_array(t, "c");
    double *a = task_array(t, "a");
#pragma omp parallel for simd
    for (int64_t i = 0; i < n; i++)
        a[i] = b[i] + s * c[i];
    return NULL;
}

static const char *norm2(task *t)
{
    const int64_t n = task_whole(t, "n");
    const float *x = task_array(t, "x");
    double sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
    for (int64_t i = 0; i < n; i++)
        sum += (double)x[i] * x[i];
    *(float *)task_array(t, "norm") = (float)sqrt(sum);
    return NULL;
}

static void softmax_row(int cols, const float *restrict x, float *restrict y)
{
    float highest = x[0];
    float sum = 0;
#pragma omp simd reduction(max : highest)
    for (int j = 0; j < cols; j++)
        highest = x[j] > highest ? x[j] : highest;
    for (int j = 0; j < cols; j++) {
        y[j] = expf(x[j] - highest);
        sum += y[j];
    }
    const float scale = 1 / sum;
    for (int j = 0; j < cols; j++)
        y[j] *= scale;
}

static const char *softmax(task *t)
{
    const int64_t rows = task_whole(t, "rows");
    const int cols = (int)task_whole(t, "cols");
    const float *x = task_array(t, "x");
    float *y = task_array(t, "y");
#pragma omp parallel for
    for (int64_t i = 0; i < rows; i++)
        softmax_row(cols, x + i * cols, y + i * cols);
    return NULL;
}

static const char *wordcount(task *t)
{
    const int64_t n = task_whole(t, "n");
    const uint8_t *text = task_array(t, "text");
    int count = is_letter(text[0]);
#pragma omp parallel for reduction(+ : count)
    for (int64_t i = 1; i < n; i++)
        count += is_letter(text[i]) & !is_letter(text[i - 1]);
    *(int64_t *)task_array(t, "count") = count;
    return NULL;
}

/* Adds one neighbour at a time to outputs `begin` to `end`, so that the loop over them vectorises. */
static void stencil_tile(int64_t begin, int64_t end, int radius, const int32_t *restrict x,
                         int32_t *restrict y)
{
    for (int64_t i = begin; i < end; i++)
        y[i] = x[i + radius];
    for (int offset = -radius; offset < radius; offset++)
        for (int64_t i = begin + offset < 0 ? -offset : begin; i < end; i++)
            y[i] += x[i + offset];
}

static const char *stencil1d(task *t)
{
    enum { TILE = 2048 };
    const int64_t n = task_whole(t, "n");
    const int radius = (int)task_whole(t, "radius");
    const int32_t *x = task_array(t, "x");
    int32_t *y = task_array(t, "y");
#pragma omp parallel for
    for (int64_t begin = 0; begin < n; begin += TILE)
        stencil_tile(begin, begin + TILE < n ? begin + TILE : n, radius, x, y);
    return NULL;
}

static const char *michalewicz(task *t)
{
    const int64_t n = task_whole(t, "n");
    const int dim = (int)task_whole(t, "dim");
    const float *x = task_array(t, "x");
    float least = INFINITY;
#pragma omp parallel for reduction(min : least)
    for (int64_t i = 0; i < n; i++) {
        const float f = michalewicz_value(x + i * dim, dim);
        least = f < least ? f : least;
    }
    *(float *)task_array(t, "minimum") = least;
    return NULL;
}

static const char *projectile(task *t)
{
    const int64_t n = task_whole(t, "n");
    const float *launch = task_array(t, "launch");
    float *flight = task_array(t, "flight");
#pragma omp parallel for
    for (int64_t i = 0; i < n; i++)
        projectile_flight(launch + 5 * i, flight + 5 * i);
    return NULL;
}

static const char *haversine(task *t)
{
    const int64_t n = task_whole(t, "n");
    const double *pairs = task_array(t, "pairs");
    double *distance = task_array(t, "distance");
#pragma omp parallel for
    for (int64_t i = 0; i < n; i++)
        distance[i] = haversine_distance(pairs + 4 * i);
    return NULL;
}

static const char *damage(task *t)
{
    const int64_t n = task_whole(t, "n");
    const int64_t slots = task_whole(t, "slots");
    const int32_t *bonds = task_array(t, "bonds");
    const int32_t *family = task_array(t, "family");
    int32_t *intact = task_array(t, "intact");
    double *share = task_array(t, "damage");
#pragma omp parallel for
    for (int64_t k = 0; k < (n + slots - 1) / slots; k++) {
        const int64_t end = (k + 1) * slots < n ? (k + 1) * slots : n;
        int32_t count = 0;
        for (int64_t j = k * slots; j < end; j++)
            count += bonds[j] != -1;
        intact[k] = count;
        share[k] = 1 - (double)count / family[k];
    }
    return NULL;
}

static const char *complex_f32(task *t)
{
    const int64_t n = task_whole(t, "n");
    const uint64_t seed = (uint64_t)task_whole(t, "seed");
    uint8_t *passed = task_array(t, "passed");
    float *witness = task_array(t, "witness");
#pragma omp parallel for
    for (int64_t i = 0; i < n; i++)
        complex_identities(seed, (uint32_t)i, passed + i, witness + i);
    return NULL;
}

/* A pass must be a launch, and OpenMP's launch of a single team is a region of one thread. */
static const char *reverse(task *t)
{
    const int n = (int)task_whole(t, "n");
    int32_t *data = task_array(t, "data");
    for (int64_t left = task_whole(t, "passes"); left > 0; left--) {
#pragma omp parallel num_threads(1)
        {
            int32_t staged[4096];
            memcpy(staged, data, (size_t)n * sizeof *data);
            for (int i = 0; i < n; i++)
                data[i] = staged[n - 1 - i];
        }
    }
    return NULL;
}

static const char *start(peer_setup *setup)
{
    omp_set_num_threads(setup->threads);
    snprintf(setup->version, sizeof setup->version, "%s", COMPILER);
    return NULL;
}

static const routine routines[] = {
    {"empty-launch", .run = empty_launch},
    {"stream", "triad", .run = triad},
    {"norm2", .run = norm2},
    {"softmax", .run = softmax},
    {"wordcount", .run = wordcount},
    {"stencil1d", .run = stencil1d},
    {"michalewicz", .run = michalewicz},
    {"projectile", .run = projectile},
    {"haversine", .run = haversine},
    {"damage", "reduce", .run = damage},
    {"complex", "f32", .run = complex_f32},
    {"reverse", .run = reverse},
    {0},
};

const peer bench_peer = {routines, .start = start};
