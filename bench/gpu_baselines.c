/* A launch against the driver's, and loading from a warm cache. */
#include "backends/cuda/api.h"
#include "baseline_kernels.h"
#include "baselines.h"
#include "core/library.h"
#include "workloads/stream/kernels.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

enum { LAUNCHES = 10000 };

typedef struct {
    pith_queue *queue;
    struct {
        PITH_CUDA_FUNCTIONS(PITH_FUNCTION_FIELD)
    } cu;
    CUfunction empty;
    void *stream;
} bench;

static void launch_with_pith(void *context)
{
    bench *on = context;
    for (int k = 0; k < LAUNCHES; ++k)
        require(do_nothing(on->queue, pith_range(0, 1)));
    require(pith_queue_fence(on->queue));
}

static void require_cuda(CUresult result)
{
    if (result) {
        fprintf(stderr, "baselines: CUDA error %u\n", result);
        exit(EXIT_FAILURE);
    }
}

static void launch_bare(void *context)
{
    bench *on = context;
    for (int k = 0; k < LAUNCHES; ++k)
        require_cuda(on->cu.cuLaunchKernel(on->empty, 1, 1, 1, 1, 1, 1, 0, on->stream, NULL, NULL));
    require_cuda(on->cu.cuStreamSynchronize(on->stream));
}

static void measure_launch(bench *on)
{
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
#define LOOK_UP(result, name, parameters) *(void **)&on->cu.name = dlsym(driver, #name);
    PITH_CUDA_FUNCTIONS(LOOK_UP)
    CUmodule module;
    require(pith_queue_cuda_stream(on->queue, &on->stream));
    require_cuda(on->cu.cuModuleLoadData(
        &module, ".version 7.0\n.target sm_50\n.address_size 64\n.entry empty() { ret; }"));
    require_cuda(on->cu.cuModuleGetFunction(&on->empty, module, "empty"));
    double seconds[2];
    race(on, 2, (contender *const[]){launch_with_pith, launch_bare}, seconds);
    printf("empty launch  Pith %.3f us  cuLaunchKernel %.3f us  ratio %.3f\n", 1e6 * seconds[0] / LAUNCHES,
           1e6 * seconds[1] / LAUNCHES, seconds[0] / seconds[1]);
    require_cuda(on->cu.cuModuleUnload(module));
}

/* A second handle has loaded nothing yet, and finds in the cache what the first one compiled. */
static void measure_warm_load(const char *name)
{
    pith_device *device;
    pith_view *x;
    pith_device_usage usage;
    double sum;
    require(pith_device_open(name, &device));
    require(pith_view_create(device, "x", PITH_F64, PITH_SHAPE(1), &x));
    require(stream_dot(pith_device_queue(device), pith_range(0, 1), &sum, x, x));
    require(pith_device_get_usage(device, &usage));
    printf("loading dot %s: %.2f ms\n", usage.cache_loads ? "from the cache" : "WITHOUT a cache",
           1e3 * usage.compile_seconds);
    pith_view_release(x);
    pith_device_close(device);
}

void measure_gpu(pith_device *device)
{
    const pith_device_info *info = pith_device_describe(device);
    bench on = {.queue = pith_device_queue(device)};
    if (strcmp(info->backend, "cuda") == 0)
        measure_launch(&on);
    measure_warm_load(info->name);
}
