/* A product on a CPU. Each worker takes blocks of rows, and collects a row's terms in a hash table of its
 * own. A slot names its row beside its column, and a worker's rows rise, so the table is never cleared. */
#ifndef PITH_SPARSE_ALGEBRA_TABLE_KERNELS_H
#define PITH_SPARSE_ALGEBRA_TABLE_KERNELS_H

#include "sparse/algebra/rows.h"

enum { PITH_LEAST_TABLE_BITS = 11, PITH_RANKED_COLUMNS = 96 };

typedef struct pith_table_plan {
    pith_index rows, cols, block;
    pith_index slots, words; /* of each worker's table and bitmaps */
} pith_table_plan;

/* Unsigned keys of `first` and above belong to this row. */
typedef struct pith_row_table {
    uint64_t first;
    uint32_t factor, mask;
    int shift;
} pith_row_table;

/* So empty that collisions are rare, or with a slot for every column. */
static inline pith_row_table pith_table_for(pith_index i, pith_index cols, const int64_t *a_offsets,
                                            const int32_t *a_columns, const int64_t *b_offsets)
{
    pith_index terms = 0;
    for (pith_index e = a_offsets[i]; e < a_offsets[i + 1]; ++e)
        terms += b_offsets[a_columns[e] + 1] - b_offsets[a_columns[e]];
    const int bits = pith_max(66 - pith_clz64((uint64_t)terms | 1), PITH_LEAST_TABLE_BITS);
    const uint64_t first = (uint64_t)(i + 1) << 32;
    if (cols >> bits < 8)
        return (pith_row_table){first, 1, (uint32_t)cols, 0};
    return (pith_row_table){first, 0x9E3779B1U, (1U << bits) - 1, 32 - bits};
}

/* Where the column is, or would go. Whether it is there cannot be predicted, so no branch asks. */
static inline uint32_t pith_slot_for(pith_row_table t, const uint64_t *keys, int32_t column)
{
    uint32_t slot = (uint32_t)column * t.factor >> t.shift;
    while ((keys[slot] ^ (t.first | (uint32_t)column)) - 1 < UINT32_MAX)
        slot = (slot + 1) & t.mask;
    return slot;
}

PITH_REDUCE(pith_size_tables, i, (MAX, pith_index, last_slot), (VALUE, pith_index, cols),
            (IN, int64_t, a_offsets), (IN, int32_t, a_columns), (IN, int64_t, b_offsets))
{
    *last_slot =
        pith_max(*last_slot, (pith_index)pith_table_for(i, cols, a_offsets, a_columns, b_offsets).mask);
}

PITH_FOR(pith_count_in_tables, worker, (VALUE, pith_table_plan, plan), (IN, int64_t, a_offsets),
         (IN, int32_t, a_columns), (IN, int64_t, b_offsets), (IN, int32_t, b_columns),
         (INOUT, int64_t, taken), (OUT, uint64_t, all_keys), (OUT, int64_t, lengths))
{
    uint64_t *keys = all_keys + worker * plan.slots;
    for (pith_index slot = 0; slot < plan.slots; ++slot)
        keys[slot] = 0;
    for (pith_index first; (first = pith_atomic_add(taken, plan.block)) < plan.rows;)
        for (pith_index i = first; i < pith_min(first + plan.block, plan.rows); ++i) {
            const pith_row_table t = pith_table_for(i, plan.cols, a_offsets, a_columns, b_offsets);
            pith_index count = 0;
            for (pith_index e = a_offsets[i]; e < a_offsets[i + 1]; ++e)
                for (pith_index f = b_offsets[a_columns[e]], end = b_offsets[a_columns[e] + 1]; f < end;
                     ++f) {
                    const uint32_t slot = pith_slot_for(t, keys, b_columns[f]);
                    count += keys[slot] < t.first;
                    keys[slot] = t.first | (uint32_t)b_columns[f];
                }
            lengths[i] = count;
        }
}

enum { PITH_GROUP = 16 }; /* elements that a CPU takes at once */

/* The columns differ, and have room for a group after them. */
static inline void pith_sort_by_rank(int32_t *found, int count, int32_t *sorted)
{
    for (int k = 0; k < PITH_GROUP; ++k)
        found[count + k] = 0;
    for (int first = 0; first < count; first += PITH_GROUP) {
        int ranks[PITH_GROUP] = {0};
        for (int other = 0; other < count; ++other)
            for (int k = 0; k < PITH_GROUP; ++k)
                ranks[k] += found[other] < found[first + k];
        for (int k = 0; k < pith_min(count - first, PITH_GROUP); ++k)
            sorted[ranks[k]] = found[first + k];
    }
}

/* `bits` has one for each column, and after those one for each of their words. All are left zero. */
static inline void pith_sort_by_bits(const int32_t *found, pith_index count, pith_index cols, uint64_t *bits,
                                     int32_t *sorted)
{
    uint64_t *used = bits + cols / 64 + 1;
    int32_t least = INT32_MAX;
    for (pith_index k = 0; k < count; ++k) {
        bits[found[k] >> 6] |= (uint64_t)1 << (found[k] & 63);
        used[found[k] >> 12] |= (uint64_t)1 << (found[k] >> 6 & 63);
        least = pith_min(least, found[k]);
    }
    for (pith_index top = least >> 12, k = 0; k < count; ++top)
        for (; used[top]; used[top] &= used[top] - 1)
            for (const pith_index word = 64 * top + pith_lowest_bit(used[top]); bits[word];
                 bits[word] &= bits[word] - 1)
                sorted[k++] = (int32_t)(64 * word + pith_lowest_bit(bits[word]));
}

#define PITH_GENERIC_FILE "sparse/algebra/table_generic.h"
#define PITH_GENERIC_TYPES (PITH_WITH_REALS | PITH_WITH_COMPLEX)
#include <pith/generic.h>

#endif
