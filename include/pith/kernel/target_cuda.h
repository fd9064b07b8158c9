/* The kernel language for NVRTC. Names that begin pith_k_ are constants that the library defines when it
 * compiles a kernel. */
#ifndef PITH_KERNEL_TARGET_CUDA_H
#define PITH_KERNEL_TARGET_CUDA_H

#define PITH_FUNCTION static __device__ __forceinline__
#define PITH_LARGE_FUNCTION_ static __device__ __noinline__
#define PITH_OVERLOADED_ PITH_FUNCTION
#define PITH_CONSTANT static __device__ const
#define PITH_GLOBAL
#define PITH_SCRATCH

#define restrict __restrict__

/* clang-format off */
/* Statements as one expression. */
#define PITH_BEGIN_ [&]() {
#define PITH_END_ }()
/* clang-format on */

#define PITH_UNROLL_STEPS_ PITH_UNROLL

/* ---- Entry points ---- */

#define PITH_ENTRY_(threads) extern "C" __global__ void __launch_bounds__(threads pith_k_resident_)
#define PITH_RESTRICT_ __restrict__
#define PITH_SCRATCH_PARAMETER_
#define PITH_SCRATCH_MEMORY_ pith_scratch_memory_
#define PITH_SHARED_ __shared__

/* Only in this form does the compiler both widen loads and stores, and remember that the buffer is restrict.
 * It then no longer reads through the read-only cache, so no load moves above a store that might change it.
 */
#define PITH_MOVED_(buffer, offset) \
    (pith_k_aligned_ ? (char *)__builtin_assume_aligned(buffer, 16) + ((offset) & ~15L) : (buffer) + (offset))

/* From sm_90 on the library lets a kernel start before the last one's writes have landed, which makes a
 * launch cheaper. So each entry point begins by waiting for them. The test never holds; it keeps the compiler
 * from moving a load of read-only data above the wait. */
#define PITH_AWAIT_TURN_                                   \
    if (__CUDA_ARCH__ >= 900) {                            \
        asm volatile("griddepcontrol.wait;" ::: "memory"); \
        if (!pith_fault_)                                  \
            return;                                        \
    }                                                      \
    (void)0

extern __shared__ __align__(128) unsigned char pith_scratch_memory_[];

PITH_FUNCTION int pith_thread_(void)
{
    return (int)threadIdx.x;
}

PITH_FUNCTION pith_index pith_block_(int axis)
{
    return axis == 0 ? blockIdx.x : axis == 1 ? blockIdx.y : blockIdx.z;
}

/* The fields of a packed struct, which NVRTC sees as bytes. */
template <class T> PITH_FUNCTION T pith_load_packed_(const uint8_t *bytes)
{
    T value;
    memcpy(&value, bytes, sizeof value);
    return value;
}

template <class T> PITH_FUNCTION T pith_store_packed_(uint8_t *bytes, T value)
{
    memcpy(bytes, &value, sizeof value);
    return value;
}

template <class T, class F> PITH_FUNCTION T pith_update_packed_(uint8_t *bytes, F update)
{
    T value = pith_load_packed_<T>(bytes);
    const T result = update(value);
    pith_store_packed_<T>(bytes, value);
    return result;
}

/* NVIDIA's assembler gets some kernels wrong that index a local packed struct by a variable. Where the
 * library finds this name in a kernel's text, it turns that assembler's optimiser off. */
PITH_FUNCTION uint8_t *pith_unoptimised_(uint8_t *bytes)
{
    return bytes;
}

/* The same word, of which the optimiser knows nothing. */
PITH_FUNCTION uint32_t pith_hidden_(uint32_t word)
{
    asm("" : "+r"(word));
    return word;
}

/* Hides a variable's value from NVIDIA's compiler, but not from its assembler. `kind` is a register's. */
#define PITH_HIDE_(kind, value) asm("" : kind(value))

/* ---- Waiting and exchanging ---- */

PITH_FUNCTION void pith_block_barrier_(void)
{
    __syncthreads();
}

PITH_FUNCTION void pith_warp_barrier_(uint32_t mask)
{
    __syncwarp(mask);
}

PITH_FUNCTION uint32_t pith_shuffle_(uint32_t mask, uint32_t word, int lane)
{
    return __shfl_sync(mask, word, lane);
}

#define PITH_PTX_(code) asm volatile code

PITH_FUNCTION void pith_device_fence_(void)
{
    __threadfence();
}

/* ---- Built-in functions ---- */

PITH_FUNCTION void pith_prefetch_line_(uint64_t address)
{
    asm volatile("prefetch.global.L2 [%0];" : : "l"(address));
}

#define PITH_FLOAT_MATH_(name) name##f
#define PITH_COPY_BYTES_ memcpy

#define PITH_POPCOUNT_(x, bits) (bits == 32 ? __popc((unsigned)(x)) : __popcll(x))
#define PITH_CLZ_(x, bits) (bits == 32 ? __clz((int)(x)) : __clzll((long long)(x)))
#define PITH_MULHI_(a, b, bits) (bits == 32 ? __umulhi((unsigned)(a), (unsigned)(b)) : __umul64hi(a, b))

#define PITH_ATOMIC_SWAP_(word, expected, value) atomicCAS(word, expected, value)
#define PITH_ATOMIC_EXCHANGE_(word, value) atomicExch(word, value)
#define PITH_ATOMIC_(name, Name, word, value) atomic##Name(word, value)
#define PITH_ATOMIC_REAL_ADD_(old, at, value) old = atomicAdd(at, value)
#define PITH_RECORD_FAULT_ atomicExch
#define PITH_LONG_ long long

#include <pith/kernel/gpu.h>

#endif
