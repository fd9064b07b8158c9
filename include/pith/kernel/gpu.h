/* What the rest of the language needs from a target, for CUDA and OpenCL alike. */
#ifndef PITH_KERNEL_GPU_H
#define PITH_KERNEL_GPU_H

#include <pith/kernel/math_basics.h>

#define PITH_ON_GPU_
#define PITH_ON_CPU 0
#define PITH_UNROLL _Pragma("unroll")
#define pith_prefetch(first, count) ((void)(first), (void)(count))
#define pith_prefetch_one(element) pith_prefetch_line_((uint64_t)(element))
#define PITH_UNUSED_

#define PITH_BODY_FUNCTION_ PITH_FUNCTION

/* ---- One name for several types: both compilers overload ---- */

#define PITH_OVERLOAD_(name) name##_
#define PITH_SELECT_(name, types, value) name##_

/* ---- Failures ----
 * OpenCL has no global variables, so pith_fault_ is passed down to each function that asserts. A site is a
 * number that the library can look up. */

typedef PITH_GLOBAL uint32_t *pith_fault_pointer_;

PITH_FUNCTION bool pith_assert_(bool holds, pith_fault_pointer_ fault, uint32_t site)
{
    if (!holds)
        PITH_RECORD_FAULT_(fault, site);
    return holds;
}

/* ---- Groups: the members of a team, or the lanes of a member ---- */

typedef struct pith_group_ {
    int rank_, size_;
    int stride_;                   /* threads from one rank to the next */
    uint32_t mask_;                /* the threads of this warp that take part */
    PITH_SCRATCH uint32_t *slots_; /* two words for each thread of the block */
} pith_group_;

/* The group of `size` ranks that this thread is in. It fills the block, or is a power of two in a warp. */
PITH_FUNCTION pith_group_ pith_group_of_(int size, int stride, PITH_SCRATCH uint32_t *slots)
{
    const uint32_t thread = (uint32_t)pith_thread_(), threads = (uint32_t)(size * stride);
    const uint32_t first = threads < 32 ? thread % 32 / threads * threads : 0;
    const uint32_t left = threads % 32 == 0 ? 32 : threads < 32 ? threads : threads - thread / 32 * 32;
    pith_group_ group;
    group.rank_ = (int)(thread / (uint32_t)stride % (uint32_t)size);
    group.size_ = size;
    group.stride_ = stride;
    group.mask_ = left < 32 ? ((1U << left) - 1) << first : ~0U;
    group.slots_ = slots;
    return group;
}

PITH_FUNCTION void pith_wait_(pith_group_ group, int threads)
{
    if (threads > pith_k_warp_)
        pith_block_barrier_();
    else if (threads > 1)
        pith_warp_barrier_(group.mask_);
}

/* Replaces `words` with those of rank `source`. The whole group calls it, and every source lies in its
 * caller's aligned run of `reach` ranks. */
PITH_FUNCTION void pith_fetch_few_(pith_group_ group, int source, int reach, uint32_t *words, int count)
{
    const int thread = pith_thread_(), from = thread + (source - group.rank_) * group.stride_;
    const int threads = group.size_ * group.stride_;
    if (group.size_ == 1)
        return;
    if (threads <= pith_k_warp_ || reach * group.stride_ <= pith_k_warp_) {
        PITH_UNROLL
        for (int k = 0; k < count; ++k)
            words[k] = pith_shuffle_(group.mask_, words[k], from & 31);
        return;
    }
    PITH_UNROLL_STEPS_
    for (int k = 0; k < count; k += 2) {
        group.slots_[thread] = words[k];
        if (k + 1 < count)
            group.slots_[threads + thread] = words[k + 1];
        pith_block_barrier_();
        words[k] = group.slots_[from];
        if (k + 1 < count)
            words[k + 1] = group.slots_[threads + from];
        pith_block_barrier_();
    }
}

/* The same for any number. More than registers hold go in turns, which keeps the code short. */
PITH_FUNCTION void pith_fetch_(pith_group_ group, int source, int reach, uint32_t *words, int count)
{
    if (count <= 64) {
        pith_fetch_few_(group, source, reach, words, count);
        return;
    }
#pragma unroll 1
    for (int done = 0; done + 2 <= count; done += 2)
        pith_fetch_few_(group, source, reach, words + done, 2);
    pith_fetch_few_(group, source, reach, words + count - count % 2, count % 2);
}

/* ---- Votes among a member's lanes. There is more than one lane only on NVIDIA's GPUs. ---- */

/* clang-format off */
PITH_FUNCTION uint32_t pith_ballot_(pith_group_ lanes, bool condition)
{
    uint32_t threads = condition;
    if (lanes.size_ == 1)
        return threads;
    PITH_PTX_(("{ .reg .pred set; setp.ne.u32 set, %0, 0; vote.sync.ballot.b32 %0, set, %1; }"
               : "+r"(threads) : "r"(lanes.mask_)));
    return lanes.size_ == 32 ? threads : (threads & lanes.mask_) >> (pith_thread_() % 32 - lanes.rank_);
}

/* The threads of the warp in whose `word` the one `bit` is as it is in the caller's. `ones` is -1, but the
 * compiler must not know it: the complement is then a multiply-add, on a unit that the votes leave idle. */
PITH_FUNCTION uint32_t pith_agreeing_(uint32_t word, uint32_t bit, uint32_t ones)
{
    uint32_t threads = ones;
    PITH_PTX_(("{ .reg .pred set; .reg .b32 vote; and.b32 vote, %1, %2; setp.ne.u32 set, vote, 0;"
               "vote.sync.ballot.b32 vote, set, -1; @!set mad.lo.s32 vote, vote, %3, %3; mov.b32 %0, vote; }"
               : "=r"(threads) : "r"(word), "r"(bit), "r"(ones)));
    return threads;
}

/* The instruction for this takes a turn for each distinct word, so a whole warp votes on each bit instead.
 * Part of a warp must not: ptxas 13.0 then runs out of predicates. */
PITH_FUNCTION uint32_t pith_match_(pith_group_ lanes, uint32_t word, int bits)
{
    uint32_t threads = ~0U, ones = ~0U;
    if (lanes.size_ == 1)
        return 1;
    if (lanes.size_ < 32) {
        PITH_PTX_(("match.any.sync.b32 %0, %1, %2;"
                   : "=r"(threads) : "r"(word & (uint32_t)(((uint64_t)1 << bits) - 1)), "r"(lanes.mask_)));
        return (threads & lanes.mask_) >> (pith_thread_() % 32 - lanes.rank_);
    }
    PITH_PTX_(("{ .reg .b32 above; mov.b32 above, %%lanemask_gt; mov.b32 %0, %%lanemask_le;"
               "or.b32 %0, %0, above; }" : "=r"(ones)));
    PITH_UNROLL
    for (int bit = 0; bit < bits; bit += 2) {
        const uint32_t even = pith_agreeing_(word, 1U << bit, ones);
        const uint32_t odd = bit + 1 < bits ? pith_agreeing_(word, 2U << bit, ones) : even;
        PITH_PTX_(("lop3.b32 %0, %0, %1, %2, 0x80;" : "+r"(threads) : "r"(even), "r"(odd))); /* all three */
    }
    return threads;
}
/* clang-format on */

/* ---- Atomics. OpenCL 1.2 has only updates. ---- */

#define PITH_ATOMIC_LOAD_(word) PITH_ATOMIC_(_add, Add, word, (PITH_WORD_)0)
#define PITH_ATOMIC_STORE_ PITH_ATOMIC_EXCHANGE_

/* ---- Reciprocal square roots ---- */

PITH_FUNCTION double pith_rsqrt(double x)
{
    return rsqrt(x);
}

PITH_FUNCTION float pith_rsqrtf(float x)
{
    return PITH_FLOAT_MATH_(rsqrt)(x);
}

/* ---- Bits ---- */

PITH_FUNCTION int pith_popcount32(uint32_t x)
{
    return (int)PITH_POPCOUNT_(x, 32);
}

PITH_FUNCTION int pith_popcount64(uint64_t x)
{
    return (int)PITH_POPCOUNT_(x, 64);
}

PITH_FUNCTION int pith_clz32(uint32_t x)
{
    return (int)PITH_CLZ_(x, 32);
}

PITH_FUNCTION int pith_clz64(uint64_t x)
{
    return (int)PITH_CLZ_(x, 64);
}

PITH_FUNCTION uint32_t pith_mulhi32(uint32_t a, uint32_t b)
{
    return (uint32_t)PITH_MULHI_(a, b, 32);
}

PITH_FUNCTION uint64_t pith_mulhi64(uint64_t a, uint64_t b)
{
    return PITH_MULHI_(a, b, 64);
}

#endif
