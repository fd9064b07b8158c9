/* The least that a launch can cost: a bare cuLaunchKernel. */
#include "cuda_peer.h"

#include <cuda.h>

namespace
{

__global__ void mark_last(int64_t last, int32_t *mark)
{
    if (blockIdx.x * int64_t{blockDim.x} + threadIdx.x == last)
        *mark = 1;
}

CUfunction function;

const char *empty_launch(task *t)
{
    constexpr unsigned block = 256;
    int64_t last = task_whole(t, "n") - 1;
    void *mark = task_array(t, "mark");
    void *arguments[] = {&last, &mark};
    const char *error = nullptr;
    if (CUresult result = cuLaunchKernel(function, unsigned(last / block + 1), 1, 1, block, 1, 1, 0, stream,
                                         arguments, nullptr))
        cuGetErrorString(result, &error);
    return error;
}

const char *start(peer_setup *setup)
{
    int version = 0;
    cuDriverGetVersion(&version);
    snprintf(setup->version, sizeof setup->version, "%d.%d", version / 1000, version / 10 % 100);
    const char *error = open_stream(setup);
    return error ? error : cuda_failure(cudaGetFuncBySymbol(&function, reinterpret_cast<void *>(mark_last)));
}

const routine routines[] = {{"empty-launch", nullptr, empty_launch}, {}};

} // namespace

const peer bench_peer = {routines, start, wait_for_stream, close_stream};
