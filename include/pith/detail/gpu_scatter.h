/* A GPU's terms of scattered sums. The body's pointer into such a view lies as many reals past `pith_bins_`
 * as the number of its sum. A thread adds each slice without looking, and learns from the old word whether
 * the tag was its own, as it nearly always is. */
#ifndef PITH_DETAIL_GPU_SCATTER_H
#define PITH_DETAIL_GPU_SCATTER_H

#include <pith/detail/bins.h>

#define pith_atomic_scatter_f32_(at, term)                                \
    pith_scatter_(pith_bins_, ((PITH_GLOBAL char *)(at)-pith_bins_) >> 2, \
                  pith_slices_of_(pith_f32_bits(term), 4))
#define pith_atomic_scatter_f64_(at, term)                                \
    pith_scatter_(pith_bins_, ((PITH_GLOBAL char *)(at)-pith_bins_) >> 3, \
                  pith_slices_of_(pith_f64_bits(term), 8))

/* Completes an addition of the total of `added` that has found `old`. A lower bin is about to be replaced, so
 * no harm is done to it. From a higher one the total is taken away again; and if by then a still higher one
 * has come, that must be undone in turn. */
PITH_LARGE_FUNCTION_ void pith_settle_(PITH_GLOBAL uint64_t *at, uint64_t old, uint64_t added)
{
    const uint64_t tag = added & PITH_TAG_MASK_;
    uint64_t change = added - tag, met = tag;
    if ((old & PITH_TAG_MASK_) < tag) {
        old += change;
        for (uint64_t expected = ~old; old != expected && (old & PITH_TAG_MASK_) < tag;) {
            expected = old;
            old = pith_atomic_compare_exchange(at, expected, pith_joined_words_(expected, added));
        }
        if ((old & PITH_TAG_MASK_) != tag)
            return;
        old = pith_atomic_add(at, change);
    }
    for (;;) {
        pith_note_carry_(at, old, change);
        if ((old & PITH_TAG_MASK_) == met)
            return;
        met = old & PITH_TAG_MASK_;
        change = -change;
        old = pith_atomic_add(at, change);
    }
}

PITH_FUNCTION bool pith_is_settled_(uint64_t old, uint64_t added)
{
    return ((old ^ added) & PITH_TAG_MASK_) == 0 && pith_carry_of_(old, added) == 0;
}

#if defined(PITH_TARGET_CUDA_)
/* The sum of a slice among `peers`, in two halves that cannot overflow. */
PITH_FUNCTION int64_t pith_pooled_(uint32_t peers, int64_t slice)
{
    int upper = (int)(slice >> 26), lower = (int)slice & ((1 << 26) - 1);
    asm volatile("redux.sync.add.s32 %0, %0, %1;" : "+r"(upper) : "r"(peers));
    asm volatile("redux.sync.add.s32 %0, %0, %1;" : "+r"(lower) : "r"(peers));
    return (int64_t)upper * (1 << 26) + lower;
}

/* Where most threads of a warp have the same sum and bin as the one before, as sorted particles do, one of
 * each group takes the slices of all. A bin counts as reached even if they cancel. */
PITH_FUNCTION void pith_pool_(pith_index sum, pith_slices_ *term, bool *has_low, bool *has_high)
{
    const uint32_t active = __activemask(), brief = (uint32_t)sum << 6 | term->bin_;
    if (__CUDA_ARCH__ < 800 || __popc(__ballot_sync(active, brief == __shfl_up_sync(active, brief, 1))) < 26)
        return;
    const uint32_t peers = __match_any_sync(active, (uint64_t)sum << 6 | term->bin_);
    uint32_t lower_lanes;
    asm("mov.u32 %0, %%lanemask_lt;" : "=r"(lower_lanes));
    *has_low = (__ballot_sync(active, *has_low) & peers) && !(peers & lower_lanes);
    *has_high = (__ballot_sync(active, *has_high) & peers) && !(peers & lower_lanes);
    term->low_ = pith_pooled_(peers, term->low_);
    term->high_ = pith_pooled_(peers, term->high_);
}
#else
#define pith_pool_(...) (void)0
#endif

PITH_FUNCTION void pith_scatter_(PITH_GLOBAL char *bins, pith_index sum, pith_slices_ term)
{
    bool has_low = term.low_ != 0, has_high = term.high_ != 0;
    pith_pool_(sum, &term, &has_low, &has_high);
    const uint32_t slot = term.bin_ % 3, tag = term.bin_ / 3 + 1;
    PITH_GLOBAL uint64_t *low_at = (PITH_GLOBAL uint64_t *)bins + pith_slot_place_(sum, slot);
    PITH_GLOBAL uint64_t *high_at = low_at + (slot == 2 ? -2 * PITH_BIN_ROW_ : PITH_BIN_ROW_);
    const uint64_t low = pith_bin_word_(term.low_, tag), high = pith_bin_word_(term.high_, tag + (slot == 2));
    const uint64_t old_low = has_low ? pith_atomic_add(low_at, low & ~PITH_TAG_MASK_) : low;
    const uint64_t old_high = has_high ? pith_atomic_add(high_at, high & ~PITH_TAG_MASK_) : high;
    if (has_low && !pith_is_settled_(old_low, low))
        pith_settle_(low_at, old_low, low);
    if (has_high && !pith_is_settled_(old_high, high))
        pith_settle_(high_at, old_high, high);
}

#endif
