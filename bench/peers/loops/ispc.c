/* The module of gangs.ispc, whose rows and parts OpenMP's threads share statically. */
#include "gangs_ispc.h"
#include "peer.h"

#include <omp.h>

enum { PART = 64 };

#define SIZE(name) ((int)task_whole(t, #name))
#define ARRAY(name) task_array(t, #name)

static const char *gemm(task *t)
{
    const int l = SIZE(l), m = SIZE(m), n = SIZE(n);
    double *a = ARRAY(a), *b = ARRAY(b), *c = ARRAY(c);
#pragma omp parallel for
    for (int i = 0; i < l; i++)
        gemm_row(i, m, n, 1.5, 0.6, a, b, c);
    return NULL;
}

static const char *tridiagonal(task *t)
{
    const int levels = SIZE(levels), n = SIZE(n);
    double *a = ARRAY(a), *b = ARRAY(b), *c = ARRAY(c), *d = ARRAY(d), *x = ARRAY(x);
#pragma omp parallel for
    for (int i = 0; i < n; i += PART)
        tridiagonal_part(i, i + PART < n ? i + PART : n, levels, n, a, b, c, d, x);
    return NULL;
}

static const char *escape_time(task *t)
{
    const int m = SIZE(m), n = SIZE(n), limit = SIZE(limit);
    int32_t *steps = ARRAY(steps);
#pragma omp parallel for
    for (int y = 0; y < m; y++)
        escape_time_row(y, m, n, limit, steps);
    return NULL;
}

static const char *all_pairs(task *t)
{
    const int n = SIZE(n);
    double *x = ARRAY(x), *y = ARRAY(y), *z = ARRAY(z), *mass = ARRAY(mass);
    double *ax = ARRAY(ax), *ay = ARRAY(ay), *az = ARRAY(az);
#pragma omp parallel for
    for (int i = 0; i < n; i += PART)
        all_pairs_part(i, i + PART < n ? i + PART : n, n, 1e-4, x, y, z, mass, ax, ay, az);
    return NULL;
}

static const char *start(peer_setup *setup)
{
    omp_set_num_threads(setup->threads);
    snprintf(setup->version, sizeof setup->version, "%s", ISPC_VERSION);
    return NULL;
}

static const routine routines[] = {
    {"gemm", .run = gemm},
    {"tridiagonal", .run = tridiagonal},
    {"escape_time", .run = escape_time},
    {"all_pairs", .run = all_pairs},
    {0},
};

const peer bench_peer = {routines, .start = start};
