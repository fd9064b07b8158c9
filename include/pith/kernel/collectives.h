/* Loops, reductions and scans that a group shares. These are macros because they take a type, a reducer and
 * a body; the names that they declare end in the loop's index, so that they can be nested. */
#ifndef PITH_KERNEL_COLLECTIVES_H
#define PITH_KERNEL_COLLECTIVES_H

/* clang-format off */
/* ---- Exchanging values ---- */

/* Replaces `s` with the `s` of rank `source`; see pith_fetch_. */
#define PITH_GROUP_FETCH_(group, T, s, source, reach)                                \
    PITH_BEGIN_                                                                      \
        uint32_t pith_words_[(sizeof(T) + 3) / 4] = {0};                             \
        T pith_parcel_ = (s);                                                        \
        PITH_COPY_BYTES_(pith_words_, &pith_parcel_, sizeof(T));                     \
        pith_fetch_(group, (int)(source), reach, pith_words_, (sizeof(T) + 3) / 4);  \
        PITH_COPY_BYTES_(&pith_parcel_, pith_words_, sizeof(T));                     \
        (s) = pith_parcel_;                                                          \
    PITH_END_

/* In a butterfly, each aligned run of `step` ranks holds one value, and trades it with the neighbouring run.
 * This is the first rank of that run, or the caller's own if the group ends before it. */
PITH_FUNCTION int pith_partner_(pith_group_ group, int step)
{
    const int partner = group.rank_ ^ step, first = partner & ~(step - 1);
    const bool whole = (group.size_ & (group.size_ - 1)) == 0;
    return whole || partner < group.size_ ? partner : first < group.size_ ? first : group.rank_;
}

/* Leaves the join of every rank's `total` in each of them, with the same bits, and joins those of the lower
 * ranks to `before`. */
#define PITH_BUTTERFLY_(group, mode, T, total, before)                                 \
    PITH_BEGIN_                                                                    \
        PITH_UNROLL_STEPS_                                                                    \
        for (int pith_step_ = 1; pith_step_ < (group).size_; pith_step_ *= 2) {        \
            const int pith_from_ = pith_partner_(group, pith_step_);                   \
            T pith_other_ = (total);                                                   \
            PITH_GROUP_FETCH_(group, T, pith_other_, pith_from_, 2 * pith_step_);      \
            if ((group).rank_ & pith_step_) {                                          \
                (before) = PITH_JOIN_(mode, T, pith_other_, before);                   \
                (total) = PITH_JOIN_(mode, T, pith_other_, total);                     \
            } else if (pith_from_ != (group).rank_) {                                  \
                (total) = PITH_JOIN_(mode, T, total, pith_other_);                     \
            }                                                                          \
        }                                                                              \
    PITH_END_

#define PITH_GROUP_JOIN_(group, mode, T, s)               \
    PITH_BEGIN_                                       \
        T pith_unused_ = PITH_START_(mode, T);            \
        PITH_BUTTERFLY_(group, mode, T, s, pith_unused_); \
        (void)pith_unused_;                               \
    PITH_END_

/* ---- Loops ---- */

typedef struct pith_loop_ {
    pith_index next_, end_;
    bool open_; /* true until a `for` that is only there to declare or to finish something has run once */
} pith_loop_;

PITH_FUNCTION pith_loop_ pith_loop_over_(pith_index begin, pith_index end)
{
    pith_loop_ loop = {begin, end, true};
    return loop;
}

#define PITH_LOOP_OVER__1(n) pith_loop_over_(0, n)
#define PITH_LOOP_OVER__2(begin, end) pith_loop_over_(begin, end)
#define PITH_LOOP_(loop, ...) \
    for (pith_loop_ loop = PITH_BY_COUNT_(PITH_LOOP_OVER__, __VA_ARGS__); loop.open_; loop.open_ = false)
#define PITH_AROUND_(loop, first, finally) for (first; loop.open_; loop.open_ = false, finally)
#define PITH_SHARE_(group, loop, j) for (pith_index j = loop.next_ + (group).rank_; j < loop.end_; j += (group).size_)

#define PITH_GROUP_FOR_(group, j, ...) PITH_LOOP_(pith_loop_##j, __VA_ARGS__) PITH_SHARE_(group, pith_loop_##j, j)

/* A GPU unrolls a loop completely only if every rank makes the same number of turns. The empty branch keeps
 * a following `else` from attaching to the test. */
#ifdef PITH_ON_GPU_
#define PITH_GROUP_FOR_UNROLLED_(group, j, n)                                                          \
    PITH_UNROLL                                                                                        \
    for (int pith_end_##j = (int)(n), pith_turn_##j = 0, j = (group).rank_; pith_turn_##j < pith_end_##j; \
         pith_turn_##j += (group).size_, j += (group).size_)                                           \
        if (j >= pith_end_##j) {} else
#else
#define PITH_GROUP_FOR_UNROLLED_(group, j, n) \
    for (int pith_end_##j = (int)(n), j = (group).rank_; j < pith_end_##j; j += (group).size_)
#endif

#define PITH_GROUP_REDUCE_(group, mode, T, s, j, ...)                                        \
    PITH_LOOP_(pith_loop_##j, __VA_ARGS__)                                                   \
    PITH_AROUND_(pith_loop_##j, (s) = PITH_START_(mode, T), PITH_CONCLUDE_(group, mode, T, s)) \
    PITH_ACCUMULATE_(group, pith_loop_##j, mode, T, s, j)

#define PITH_CONCLUDE_(group, mode, T, s) (PITH_GROUP_JOIN_(group, mode, T, s), PITH_SETTLE_(mode, T, s))
#define PITH_SETTLE_(mode, T, s)                          \
    PITH_BEGIN_                                       \
        const T pith_result_ = PITH_FINISH_(mode, T, s); \
        (s) = pith_result_;                               \
    PITH_END_

#ifdef PITH_ON_GPU_
#define PITH_ACCUMULATE_(group, loop, mode, T, s, j) PITH_SHARE_(group, loop, j)
#else
#include <pith/kernel/cpu_accumulate.h>
#endif

/* A round gives each rank one index. Its body runs once for the term and, after the butterfly, once more
 * with the prefix. A group of one needs only the second run. */
#define PITH_GROUP_SCAN_(group, mode, T, s, last, j, ...)                                                  \
    PITH_LOOP_(pith_loop_##j, __VA_ARGS__)                                                                 \
    PITH_AROUND_(pith_loop_##j, T pith_carry_##j = PITH_START_(mode, T),                                   \
                 ((s) = PITH_FINISH_(mode, T, pith_carry_##j)))                                            \
    for (; pith_loop_##j.next_ < pith_loop_##j.end_; pith_loop_##j.next_ += (group).size_)                 \
        for (int last = ((s) = (group).size_ > 1 ? PITH_START_(mode, T) : pith_carry_##j, (group).size_ == 1); \
             last < 2; PITH_SCAN_TURN_(group, mode, T, s, last, pith_carry_##j), ++last)                   \
            for (pith_index j = pith_loop_##j.next_ + (group).rank_; j < pith_loop_##j.end_; j = pith_loop_##j.end_)

#define PITH_SCAN_TURN_(group, mode, T, s, last, carry)            \
    PITH_BEGIN_                                                \
        if ((group).size_ == 1) {                                  \
            (carry) = (s);                                         \
        } else if (!(last)) {                                      \
            T pith_round_ = (s);                                   \
            (s) = (carry);                                         \
            PITH_BUTTERFLY_(group, mode, T, pith_round_, s);       \
            (carry) = PITH_JOIN_(mode, T, carry, pith_round_);     \
        }                                                          \
    PITH_END_
/* clang-format on */

#endif
