/* What a launch touches, in terms of its outermost index. */
#ifndef PITH_CORE_BANDS_H
#define PITH_CORE_BANDS_H

#include "runtime/core/launch.h"

/* For each row r from `low` to `high`, counted from the range's first, the `width` bytes at the address
 * `base` + r `pace`. The pace is not negative. */
typedef struct pith_band {
    pith_index base, pace, width, low, high;
    bool writes;
} pith_band;

typedef struct pith_bands {
    pith_band *all;
    int count;
} pith_bands;

/* Of a launch over a range, but for its results. The caller frees `all` whatever the status. */
pith_status pith_find_bands(const pith_launch *launch, pith_bands *bands);

/* All of a view, for each of `rows` rows. */
pith_status pith_add_whole_view(pith_bands *to, const pith_view *view, pith_index rows, bool writes);
pith_status pith_add_band(pith_bands *to, pith_band band);

/* The rows of `earlier` that share a byte with rows [low, high] of `later`. Returns whether there are any. */
bool pith_rows_in_common(const pith_band *earlier, const pith_band *later, pith_index *low, pith_index *high);

/* Whether it is certain that the two may run at once: neither writes a byte that the other touches. */
bool pith_bands_are_independent(const pith_bands *a, const pith_bands *b);

#endif
