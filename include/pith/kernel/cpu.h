/* What the rest of the language needs from a target, in the C that gcc and clang compile. */
#ifndef PITH_KERNEL_CPU_H
#define PITH_KERNEL_CPU_H

#include <pith/detail/callbacks.h>
#include <pith/types.h>

#define PITH_UNROLL
#define PITH_UNROLL_STEPS_
#define PITH_UNUSED_ __attribute__((unused))
#define PITH_COPY_BYTES_ __builtin_memcpy

/* clang-format off */
/* Statements as one expression. */
#define PITH_BEGIN_ __extension__({
#define PITH_END_ (void)0; })
/* clang-format on */

/* ---- One name for several types. Each type has its own function, and _Generic picks. ---- */

#define PITH_OVERLOADED_ PITH_FUNCTION
#ifdef __cplusplus
#define PITH_OVERLOAD_(name) name##_
#define PITH_SELECT_(name, types, value) name##_
#else
#define PITH_OVERLOAD_(name) PITH_PASTE_(PITH_TYPED(name), _)
#define PITH_SELECT_(name, types, value) _Generic((value)types(name))
#define PITH_CASE_(name, type, suffix) , type : name##_##suffix##_
#endif

/* ---- Failures, which the library keeps until the launch returns ---- */

PITH_FUNCTION bool pith_assert_(bool holds, const char *site)
{
    if (__builtin_expect(!holds, 0))
        pith_assertion_failed_(site);
    return holds;
}

#define PITH_ASSERT(condition) pith_assert_(!!(condition), "assertion failed: " #condition)

/* ---- Groups: the members of a team, or the lanes of a member ----
 * Their sizes are the constant 1, and these functions vanish, except on the check device. */

typedef struct pith_group_ {
    int rank_, size_, level_;
    bool avx512_; /* whether the loop is compiled for it */
} pith_group_;

PITH_FUNCTION void pith_wait_(pith_group_ group, int threads)
{
    if (threads > 1)
        pith_fibers_wait_(group.level_);
}

/* Replaces `words` with those of rank `source`. The whole group calls it. */
PITH_FUNCTION void pith_fetch_(pith_group_ group, int source, int reach, uint32_t *words, int count)
{
    (void)reach;
    if (group.size_ > 1)
        pith_fibers_fetch_(group.level_, source, words, count);
}

/* A bit for each of a member's lanes whose `word` is `wanted`. */
PITH_FUNCTION uint32_t pith_lanes_with_(pith_group_ lanes, uint32_t word, uint32_t wanted)
{
    uint32_t found = 0;
    for (int lane = 0; lane < lanes.size_; ++lane) {
        uint32_t theirs = word;
        pith_fetch_(lanes, lane, lanes.size_, &theirs, 1);
        found |= (uint32_t)(theirs == wanted) << lane;
    }
    return found;
}

PITH_FUNCTION uint32_t pith_match_(pith_group_ lanes, uint32_t word, int bits)
{
    const uint32_t low = word & (uint32_t)(((uint64_t)1 << bits) - 1);
    return pith_lanes_with_(lanes, low, low);
}

PITH_FUNCTION uint32_t pith_ballot_(pith_group_ lanes, bool condition)
{
    return pith_lanes_with_(lanes, condition, true);
}

/* ---- Reciprocal square roots ---- */

PITH_FUNCTION double pith_rsqrt(double x)
{
    return 1 / __builtin_sqrt(x);
}

PITH_FUNCTION float pith_rsqrtf(float x)
{
    return 1 / __builtin_sqrtf(x);
}

/* ---- Hints ---- */

#define pith_prefetch(first, count) pith_prefetch_((uint64_t)(first), (count) * (pith_index)sizeof *(first))
#define pith_prefetch_one(element) pith_prefetch(element, 1)

PITH_FUNCTION void pith_prefetch_(uint64_t address, pith_index bytes)
{
    for (pith_index done = 0; done < bytes; done += 64) /* a line at a time, into the second level */
        __builtin_prefetch((const char *)(address + (uint64_t)done), 0, 2);
}

/* ---- Stores that pass the caches by, and so need not read a line before they write it ---- */

typedef char pith_piece_ __attribute__((vector_size(16), may_alias));

#if defined(__x86_64__) && defined(__clang__)
#define PITH_BYPASS_(to, piece) __builtin_nontemporal_store(piece, to)
#elif defined(__x86_64__)
typedef long long pith_two_words_ __attribute__((vector_size(16)));
#define PITH_BYPASS_(to, piece) __builtin_ia32_movntdq((pith_two_words_ *)(to), (pith_two_words_)(piece))
#else
#define PITH_BYPASS_(to, piece) (*(to) = (piece))
#endif

typedef char pith_line_ __attribute__((vector_size(64), may_alias));

PITH_FUNCTION void pith_stream_piece_(char *to, const char *from)
{
    pith_piece_ piece;
    __builtin_memcpy(&piece, from, sizeof piece);
    PITH_BYPASS_((pith_piece_ *)to, piece);
}

#if defined(__x86_64__)
/* Not forced inline, since the loops for other instruction sets hold a call that they never make. */
__attribute__((target("avx512f"), unused)) static inline void pith_stream_line_(char *to, const char *from)
{
    typedef long long pith_eight_words_ __attribute__((vector_size(64)));
    pith_eight_words_ line;
    __builtin_memcpy(&line, from, sizeof line);
#if defined(__clang__)
    __builtin_nontemporal_store(line, (pith_line_ *)to);
#else
    __builtin_ia32_movntdq512((pith_eight_words_ *)to, line);
#endif
}
#else
#define pith_stream_line_(to, from) __builtin_memcpy(to, from, sizeof(pith_line_))
#endif

PITH_FUNCTION void pith_stream_(char *to, const char *from, pith_index bytes, bool avx512)
{
    const pith_index piece = sizeof(pith_piece_), line = sizeof(pith_line_);
    pith_index done = 0;

    /* A line that takes both kinds of store is slow. So where the ends need plain ones, whole lines do. */
    if (((uint64_t)to | (uint64_t)bytes) % sizeof(pith_piece_) != 0) {
        done = (pith_index)(-(uint64_t)to % sizeof(pith_line_));
        if (bytes < done + line) {
            __builtin_memcpy(to, from, (uint64_t)(bytes > 0 ? bytes : 0));
            return;
        }
        const pith_index tail = (bytes - done) % line;
        bytes -= tail;
        __builtin_memcpy(to, from, (uint64_t)done);
        __builtin_memcpy(to + bytes, from + bytes, (uint64_t)tail);
    }
    if (avx512) {
        for (; done < bytes && (uint64_t)(to + done) % sizeof(pith_line_) != 0; done += piece)
            pith_stream_piece_(to + done, from + done);
        for (; done + line <= bytes; done += line)
            pith_stream_line_(to + done, from + done);
    }
    for (; done < bytes; done += piece)
        pith_stream_piece_(to + done, from + done);
}

/* Orders those stores before the thread's later ones. */
PITH_FUNCTION void pith_end_streams_(void)
{
#if defined(__x86_64__)
    __builtin_ia32_sfence();
#endif
}

/* ---- Bits ---- */

PITH_FUNCTION int pith_popcount32(uint32_t x)
{
    return __builtin_popcount(x);
}

PITH_FUNCTION int pith_popcount64(uint64_t x)
{
    return __builtin_popcountl(x);
}

PITH_FUNCTION int pith_clz32(uint32_t x)
{
    return x ? __builtin_clz(x) : 32;
}

PITH_FUNCTION int pith_clz64(uint64_t x)
{
    return x ? __builtin_clzl(x) : 64;
}

PITH_FUNCTION uint32_t pith_mulhi32(uint32_t a, uint32_t b)
{
    return (uint32_t)((uint64_t)a * b >> 32);
}

PITH_FUNCTION uint64_t pith_mulhi64(uint64_t a, uint64_t b)
{
    return (uint64_t) __extension__((unsigned __int128)a * b >> 64);
}

/* ---- Atomics, on the words that atomics_generic.h names ---- */

#define PITH_ATOMIC_LOAD_(word) __atomic_load_n(word, __ATOMIC_RELAXED)
#define PITH_ATOMIC_STORE_(word, value) __atomic_store_n(word, value, __ATOMIC_RELAXED)
#define PITH_ATOMIC_SWAP_(word, expected, value) __sync_val_compare_and_swap(word, expected, value)
#define PITH_ATOMIC_EXCHANGE_(word, value) __atomic_exchange_n(word, value, __ATOMIC_RELAXED)
#define PITH_ATOMIC_(name, Name, word, value) __atomic_fetch##name(word, value, __ATOMIC_RELAXED)
#define PITH_LONG_ long

#endif
