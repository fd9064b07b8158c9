/* What the peers on CUDA's runtime share: a stream of their own. */
#ifndef BENCH_PEERS_CUDA_PEER_H
#define BENCH_PEERS_CUDA_PEER_H

#include "peer.h"

#include <cuda_runtime_api.h>

static cudaStream_t stream;

static inline const char *cuda_failure(cudaError_t error)
{
    return error ? cudaGetErrorString(error) : NULL;
}

static inline const char *open_stream(const peer_setup *setup)
{
    cudaError_t error = cudaSetDevice(setup->gpu);
    return cuda_failure(error ? error : cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
}

static inline const char *wait_for_stream(void)
{
    return cuda_failure(cudaStreamSynchronize(stream));
}

static inline void close_stream(void)
{
    cudaStreamDestroy(stream);
}

#endif
