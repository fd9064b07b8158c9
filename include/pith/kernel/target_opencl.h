/* The kernel language for OpenCL C 1.2. Names that begin pith_k_ are defined by the library when it compiles
 * a kernel; pith_k_ptx_ is inline assembly on NVIDIA's driver, which then has warps as in CUDA, and is
 * nothing elsewhere. */
#ifndef PITH_KERNEL_TARGET_OPENCL_H
#define PITH_KERNEL_TARGET_OPENCL_H

#define PITH_FUNCTION static pith_k_inline_
#define PITH_LARGE_FUNCTION_ static
#define PITH_OVERLOADED_ PITH_FUNCTION __attribute__((overloadable))
#define PITH_CONSTANT __constant
#define PITH_GLOBAL __global
#define PITH_SCRATCH __local

/* clang-format off */
/* Statements as one expression. */
#define PITH_BEGIN_ __extension__({
#define PITH_END_ (void)0; })
/* clang-format on */

/* For loops that exchange values. Without warps each step has barriers, and PoCL takes minutes over a kernel
 * with hundreds of them. */
#define PITH_UNROLL_STEPS_ _Pragma("unroll pith_k_unroll_")

/* ---- Entry points ---- */

#define PITH_ENTRY_(threads) __kernel __attribute__((reqd_work_group_size(threads, 1, 1))) void
#define PITH_AWAIT_TURN_ (void)0
#define PITH_RESTRICT_ __restrict
#define PITH_SCRATCH_PARAMETER_ , __local pith_scratch_line_ *pith_scratch_memory_
#define PITH_SCRATCH_MEMORY_ ((__local unsigned char *)pith_scratch_memory_)
#define PITH_SHARED_ __local
#define PITH_MOVED_(buffer, offset) ((buffer) + (offset))

typedef ulong16 pith_scratch_line_; /* for its alignment, of 128 bytes */

PITH_FUNCTION int pith_thread_(void)
{
    return (int)get_local_id(0);
}

PITH_FUNCTION pith_index pith_block_(int axis)
{
    return (pith_index)(axis == 0 ? get_group_id(0) : axis == 1 ? get_group_id(1) : get_group_id(2));
}

/* The same word, of which the optimiser knows nothing. */
PITH_FUNCTION uint32_t pith_hidden_(uint32_t word)
{
    const volatile uint32_t kept = word;
    return kept;
}

/* Hides a variable's value from NVIDIA's compiler, but not from its assembler. `kind` is a register's. */
#define PITH_HIDE_(kind, value) pith_k_ptx_(("" : kind(value)))

/* ---- Waiting and exchanging ---- */

PITH_FUNCTION void pith_block_barrier_(void)
{
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

/* clang-format off */
PITH_FUNCTION void pith_warp_barrier_(uint32_t mask)
{
    pith_k_ptx_(("bar.warp.sync %0;" : : "r"(mask) : "memory"));
}

PITH_FUNCTION uint32_t pith_shuffle_(uint32_t mask, uint32_t word, int lane)
{
    uint32_t fetched = word;
    pith_k_ptx_(("shfl.sync.idx.b32 %0, %1, %2, 31, %3;" : "=r"(fetched) : "r"(word), "r"(lane), "r"(mask)));
    return fetched;
}

#define PITH_PTX_ pith_k_ptx_

PITH_FUNCTION void pith_device_fence_(void)
{
    pith_k_ptx_(("membar.gl;" : : : "memory"));
}

PITH_FUNCTION void pith_prefetch_line_(uint64_t address)
{
    pith_k_ptx_(("prefetch.global.L2 [%0];" : : "l"(address)));
}

/* A loop of compare-exchange takes time quadratic in the number of threads that contend. */
#define PITH_ATOMIC_REAL_ADD_(old, at, value) \
    PITH_PTX_ADD_(old, at, value, PITH_PTX_SPACE_, PITH_PTX_TYPE_, PITH_PTX_REGISTER_)
#define PITH_PTX_ADD_(old, at, value, space, type, kind) \
    pith_k_ptx_(("atom." space ".add." type " %0, [%1], %2;" : "=" kind(old) : "l"((uint64_t)(at)), kind(value) : "memory"))
/* clang-format on */

/* ---- Built-in functions ---- */

#define PITH_FLOAT_MATH_(name) name
#define PITH_COPY_BYTES_ __builtin_memcpy

#define PITH_POPCOUNT_(x, bits) popcount(x)
#define PITH_CLZ_(x, bits) clz(x)
#define PITH_MULHI_(a, b, bits) mul_hi(a, b)

#define PITH_ATOMIC_SWAP_(word, expected, value) PITH_OPENCL_ATOMIC_(_cmpxchg, word, expected, value)
#define PITH_ATOMIC_EXCHANGE_(word, value) PITH_OPENCL_ATOMIC_(_xchg, word, value)
#define PITH_ATOMIC_(name, Name, word, value) PITH_OPENCL_ATOMIC_(name, word, value)
#define PITH_RECORD_FAULT_ atomic_xchg
#define PITH_LONG_ long

#include <pith/kernel/gpu.h>

#endif
