/* The exchanges of a group, for the loops that pith-kernels prints. They are macros because they take a type
 * and a reducer. */
#ifndef PITH_KERNEL_COLLECTIVES_H
#define PITH_KERNEL_COLLECTIVES_H

#include <pith/detail/order.h>

/* clang-format off */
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

/* Leaves the join of every rank's `total` in each of them, with the same bits, and puts those of the lower
 * ranks in front of `before`. */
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

/* clang-format on */

/* ---- For detail/team_order.h ---- */

/* The ranks that hold a reduction's lanes: as many as divide them evenly. */
#define PITH_OWNERS_(size) \
    ((size) >= 256   ? 256 \
     : (size) >= 128 ? 128 \
     : (size) >= 64  ? 64  \
     : (size) >= 32  ? 32  \
     : (size) >= 16  ? 16  \
     : (size) >= 8   ? 8   \
     : (size) >= 4   ? 4   \
     : (size) >= 2   ? 2   \
                     : 1)

PITH_FUNCTION int pith_lanes_used_(pith_index terms)
{
    return (int)pith_max(pith_min(terms, PITH_CHUNK_LANES_), 0);
}

/* The most lanes with a term that one rank holds. */
PITH_FUNCTION int pith_parts_among_(pith_group_ group, pith_index terms)
{
    return (pith_lanes_used_(terms) + PITH_OWNERS_(group.size_) - 1) / PITH_OWNERS_(group.size_);
}

PITH_FUNCTION bool pith_fit_registers_(pith_group_ group)
{
    return group.size_ >= 16 && group.size_ == PITH_OWNERS_(group.size_);
}

/* Lanes in registers need constant subscripts, so the loop then goes over `all` of them. */
#define PITH_EACH_HELD_(k, all, used, in_registers, ...) \
    if (in_registers) {                                  \
        PITH_UNROLL                                      \
        for (int k = 0; k < (all); ++k)                  \
            __VA_ARGS__;                                 \
    } else                                               \
        for (int k = 0; k < (used); ++k)                 \
        __VA_ARGS__

#endif
