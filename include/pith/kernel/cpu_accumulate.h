/* The loop of a nested reduction on a CPU. A compiler may not reorder a floating-point sum, so the loop
 * spreads its terms over an array of partial results, which it can vectorise as it stands. */
#ifndef PITH_KERNEL_CPU_ACCUMULATE_H
#define PITH_KERNEL_CPU_ACCUMULATE_H

/* clang-format off */
/* How many partial results. One serves integers, which the compiler reorders by itself, and large structs. */
#define PITH_PARTS_(T) \
    (PITH_TYPE_OR_(T, PITH_F32) < PITH_F32 || sizeof(T) > 32 ? 1 : sizeof(T) <= 4 ? 64 : sizeof(T) <= 8 ? 32 : 16)

/* How many of this rank's indices the next pass over the partial results takes. */
PITH_FUNCTION pith_index pith_pass_length_(pith_group_ group, pith_loop_ loop, int parts)
{
    const pith_index left = (loop.end_ - loop.next_ - group.rank_ + group.size_ - 1) / group.size_;
    return parts > 1 && left > parts ? parts : left;
}

#define PITH_ACCUMULATE_(group, loop, mode, T, s, j)                                                        \
    PITH_AROUND_(loop, T pith_parts_##j[PITH_PARTS_(T)], PITH_FOLD_PARTS_(mode, T, s, pith_parts_##j))      \
    for (PITH_START_PARTS_(T, s, pith_parts_##j); loop.next_ < loop.end_;                                   \
         loop.next_ = PITH_PARTS_(T) == 1 ? loop.end_ : loop.next_ + (pith_index)PITH_PARTS_(T) * (group).size_) \
        for (pith_index j = loop.next_ + (group).rank_, pith_part_##j = 0,                                  \
                        pith_length_##j = pith_pass_length_(group, loop, PITH_PARTS_(T));                   \
             pith_part_##j < pith_length_##j && ((s) = PITH_PART_(T, j), true);                             \
             PITH_PART_(T, j) = (s), ++pith_part_##j, j += (group).size_)

#define PITH_PART_(T, j) pith_parts_##j[PITH_PARTS_(T) == 1 ? 0 : pith_part_##j]

#define PITH_START_PARTS_(T, s, parts)                           \
    PITH_BEGIN_                                              \
        for (int pith_k_ = 0; pith_k_ < PITH_PARTS_(T); ++pith_k_) \
            (parts)[pith_k_] = (s);                              \
    PITH_END_

#define PITH_FOLD_PARTS_(mode, T, s, parts)                                                                 \
    PITH_BEGIN_                                                                                         \
        _Pragma("GCC unroll 8") for (int pith_half_ = PITH_PARTS_(T) / 2; pith_half_ > 0; pith_half_ /= 2)  \
            for (int pith_k_ = 0; pith_k_ < pith_half_; ++pith_k_)                                          \
                (parts)[pith_k_] = PITH_JOIN_(mode, T, (parts)[pith_k_], (parts)[pith_k_ + pith_half_]);    \
        (s) = (parts)[0];                                                                                   \
    PITH_END_
/* clang-format on */

#endif
