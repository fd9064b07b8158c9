/* The loops in plain CUDA: a thread for each iteration, in blocks of 256. */
#include "../cuda_peer.h"
#include "pith/kernel.h"

#include <algorithm>
#include <cub/block/block_reduce.cuh>

enum { BLOCK = 256, WARP = 32, MOST_BLOCKS_IN_Y = 65535, REDUCING_BLOCKS = 1024 };

#define pith_atomic_add atomicAdd

/* ---- Ranges ---- */

struct launch_shape {
    dim3 grid, block;
};

static unsigned blocks_for(unsigned count, unsigned size)
{
    return (count + size - 1) / size;
}

/* Blocks are 32 by 8, or as wide as a shorter row and that much higher. A spectral element has its own. */
static launch_shape shape_of(int rank, const pith_policy &range)
{
    unsigned extent[4];
    for (int axis = 0; axis < 4; axis++)
        extent[axis] = unsigned(range.end[axis] - range.begin[axis]);
    if (rank == 1)
        return {dim3(blocks_for(extent[0], BLOCK)), dim3(BLOCK)};
    if (rank == 4)
        return {dim3(extent[0]), dim3(extent[3], extent[2], extent[1])};
    const unsigned width = std::min<unsigned>(extent[rank - 1], WARP);
    const dim3 block(width, BLOCK / width);
    const unsigned across = blocks_for(extent[rank - 1], block.x);
    const unsigned down = blocks_for(extent[rank - 2], block.y);
    if (rank == 3)
        return {dim3(across, down, extent[0]), block};
    const unsigned layers = blocks_for(down, MOST_BLOCKS_IN_Y);
    return {dim3(across, blocks_for(down, layers), layers), block};
}

/* clang-format off */
#define INDEX(axis, offset)                                            \
    const pith_index i##axis = range.begin[axis] + pith_index(offset); \
    if (i##axis >= range.end[axis])                                    \
        return;
#define ALONG(side) blockIdx.side * blockDim.side + threadIdx.side
#define ROW (blockIdx.z * gridDim.y + blockIdx.y) * blockDim.y + threadIdx.y
#define THREAD_1(body, ...) INDEX(0, ALONG(x)) body(i0 __VA_ARGS__);
#define THREAD_2(body, ...) INDEX(0, ROW) INDEX(1, ALONG(x)) body(i0, i1 __VA_ARGS__);
#define THREAD_3(body, ...) INDEX(0, blockIdx.z) INDEX(1, ALONG(y)) INDEX(2, ALONG(x)) body(i0, i1, i2 __VA_ARGS__);
#define THREAD_4(body, ...) body(blockIdx.x, threadIdx.z, threadIdx.y, threadIdx.x __VA_ARGS__);

#define DEFINE_FOR(rank, name, seen, passed)                                \
    static __global__ void name##_kernel(const pith_policy range LIST seen) \
    {                                                                       \
        THREAD_##rank(name##_body, LIST passed)                             \
    }
#define RUN_FOR(rank, name, passed)                                           \
    const launch_shape shape = shape_of(rank, range);                         \
    name##_kernel<<<shape.grid, shape.block, 0, stream>>>(range LIST passed); \
    return cuda_failure(cudaGetLastError());
/* clang-format on */

/* ---- Reductions: a fixed grid strides over the range, and one block joins its blocks' parts ---- */

struct join_SUM {
    static __device__ double start()
    {
        return 0;
    }
    __device__ double operator()(double a, double b) const
    {
        return a + b;
    }
};

struct join_MIN {
    static __device__ double start()
    {
        return DBL_MAX;
    }
    __device__ double operator()(double a, double b) const
    {
        return pith_min(a, b);
    }
};

struct join_MINLOC {
    static __device__ pith_loc_f64 start()
    {
        return {DBL_MAX, -1};
    }
    __device__ pith_loc_f64 operator()(pith_loc_f64 a, pith_loc_f64 b) const
    {
        return pith_minloc(a, b.value, b.index);
    }
};

/* With room for the largest type; the second is pinned host memory. */
static void *block_parts, *joined;

template <class Join, class T> static __device__ void store_join_of_block(T part, T *to)
{
    __shared__ typename cub::BlockReduce<T, BLOCK>::TempStorage shared;
    const T total = cub::BlockReduce<T, BLOCK>(shared).Reduce(part, Join());
    if (threadIdx.x == 0)
        *to = total;
}

template <class Join, class T> static __global__ void join_parts(const T *parts, T *total)
{
    T part = Join::start();
    for (int k = threadIdx.x; k < REDUCING_BLOCKS; k += BLOCK)
        part = Join()(part, parts[k]);
    store_join_of_block<Join>(part, total);
}

template <class Join, class T> static const char *finish_reduction(T *result)
{
    join_parts<Join, T><<<1, BLOCK, 0, stream>>>(static_cast<T *>(block_parts), static_cast<T *>(joined));
    PITH_TRY(cuda_failure(cudaGetLastError()));
    PITH_TRY(wait_for_stream());
    *result = *static_cast<T *>(joined);
    return nullptr;
}

/* clang-format off */
#define DEFINE_REDUCE(mode, type, name, seen, passed)                                                            \
    static __global__ void name##_kernel(const pith_policy range, type *parts LIST seen)                         \
    {                                                                                                            \
        type part = join_##mode::start();                                                                        \
        for (pith_index i0 = range.begin[0] + pith_index(ALONG(x)); i0 < range.end[0]; i0 += REDUCING_BLOCKS * BLOCK) \
            name##_body(i0, &part LIST passed);                                                                  \
        store_join_of_block<join_##mode>(part, &parts[blockIdx.x]);                                              \
    }
#define RUN_REDUCE(mode, type, name, passed)                                                                   \
    name##_kernel<<<REDUCING_BLOCKS, BLOCK, 0, stream>>>(range, static_cast<type *>(block_parts) LIST passed); \
    return finish_reduction<join_##mode>(result);
/* clang-format on */

/* ---- The module ---- */

#define inline __device__ inline
#include "../../loops/launches.h"
#undef inline

EACH_LOOP(DEFINE_REPEAT)

static const routine routines[] = {EACH_LOOP(LOOP_ROUTINE){}};

static const char *start(peer_setup *setup)
{
    snprintf(setup->version, sizeof setup->version, "nvcc %d.%d", __CUDACC_VER_MAJOR__, __CUDACC_VER_MINOR__);
    PITH_TRY(open_stream(setup));
    PITH_TRY(cuda_failure(cudaMalloc(&block_parts, REDUCING_BLOCKS * sizeof(pith_loc_f64))));
    return cuda_failure(cudaMallocHost(&joined, sizeof(pith_loc_f64)));
}

static void stop()
{
    cudaFree(block_parts);
    cudaFreeHost(joined);
    close_stream();
}

const peer bench_peer = {routines, start, wait_for_stream, stop};
