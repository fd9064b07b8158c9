/* Sets the values, and first the columns if it `lists`. `lacking` has each worker's first row whose pattern
 * lacks an entry. A worker has as much room in `all_found` and `all_sums` as in `all_keys`. */
PITH_FOR(PITH_TYPED(pith_multiply_in_tables), worker, (OUT, int64_t, lacking), (VALUE, pith_table_plan, plan),
         (VALUE, bool, lists), (IN, int64_t, a_offsets), (IN, int32_t, a_columns), (IN, PITH_T, a_values),
         (IN, int64_t, b_offsets), (IN, int32_t, b_columns), (IN, PITH_T, b_values), (IN, int64_t, offsets),
         (INOUT, int32_t, columns), (OUT, PITH_T, values), (INOUT, int64_t, taken), (OUT, uint64_t, all_keys),
         (OUT, int32_t, all_found), (OUT, PITH_T, all_sums), (OUT, uint64_t, all_bits))
{
    uint64_t *keys = all_keys + worker * plan.slots, *bits = all_bits + worker * plan.words;
    int32_t *found = all_found + worker * plan.slots;
    PITH_T *sums = all_sums + worker * plan.slots;
    for (pith_index slot = 0; slot < plan.slots; ++slot) {
        keys[slot] = 0;
        sums[slot] = PITH_FROM_REAL(0);
    }
    for (pith_index word = 0; word < plan.words; ++word)
        bits[word] = 0;
    lacking[worker] = PITH_INDEX_MAX;
    for (pith_index first; (first = pith_atomic_add(taken, plan.block)) < plan.rows;)
        for (pith_index i = first; i < pith_min(first + plan.block, plan.rows); ++i) {
            const pith_row_table t = pith_table_for(i, plan.cols, a_offsets, a_columns, b_offsets);
            pith_index count = 0;
            for (pith_index e = a_offsets[i]; e < a_offsets[i + 1]; ++e) {
                const PITH_T factor = a_values[e];
                for (pith_index f = b_offsets[a_columns[e]], end = b_offsets[a_columns[e] + 1]; f < end;
                     ++f) {
                    const int32_t column = b_columns[f];
                    const uint32_t slot = pith_slot_for(t, keys, column);
                    found[count] = column;
                    count += keys[slot] < t.first;
                    keys[slot] = t.first | (uint32_t)column;
                    sums[slot] = pith_add(sums[slot], pith_mul(factor, b_values[f]));
                }
            }
            if (lists && count <= PITH_RANKED_COLUMNS)
                pith_sort_by_rank(found, (int)count, columns + offsets[i]);
            else if (lists)
                pith_sort_by_bits(found, count, plan.cols, bits, columns + offsets[i]);
            for (pith_index e = offsets[i]; e < offsets[i + 1]; ++e) {
                const uint32_t slot = pith_slot_for(t, keys, columns[e]);
                count -= keys[slot] >= t.first && (e == offsets[i] || columns[e - 1] < columns[e]);
                values[e] = sums[slot];
                sums[slot] = PITH_FROM_REAL(0);
            }
            if (count != 0)
                lacking[worker] = pith_min(lacking[worker], i);
        }
}
