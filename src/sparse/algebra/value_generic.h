/* A member sums a piece of a row in its scratch, taking A's entries in turn while its lanes share a row of B.
 */
PITH_TEAM(PITH_TYPED(pith_product_values), team, (VALUE, pith_product_pieces, pieces),
          (IN, int64_t, a_offsets), (IN, int32_t, a_columns), (IN, PITH_T, a_values),
          (IN, int64_t, b_offsets), (IN, int32_t, b_columns), (IN, PITH_T, b_values), (IN, int64_t, offsets),
          (IN, int32_t, columns), (OUT, PITH_T, values), (INOUT, int32_t, lacking),
          (SCRATCH, int32_t, all_columns), (SCRATCH, PITH_T, all_sums))
{
    const pith_product_piece own = pith_piece_for(
        pieces, pith_league_rank(team) * pith_team_size(team) + pith_team_rank(team), offsets, columns);
    if (own.row < 0)
        return;
    const int own_place = pith_team_rank(team) * pieces.length;
    int32_t *held = all_columns + own_place;
    PITH_T *sums = all_sums + own_place;
    PITH_VECTOR_FOR(team, k, own.count) {
        held[k] = columns[own.begin + k];
        sums[k] = PITH_FROM_REAL(0);
    }
    const pith_index last = a_offsets[own.row + 1];
    for (pith_index first = a_offsets[own.row]; first < last; first += pith_vector_length(team)) {
        const int32_t k = a_columns[pith_min(first + pith_vector_rank(team), last - 1)];
        pith_index from = b_offsets[k], to = b_offsets[k + 1];
        if (pieces.b_rises && own.low > 0)
            from = pith_first_from(b_columns, from, to, own.low);
        if (pieces.b_rises && own.high < INT32_MAX)
            to = pith_first_from(b_columns, from, to, own.high);
        for (int turn = 0; turn < pith_min(last - first, pith_vector_length(team)); ++turn) {
            pith_index begin = from;
            int32_t count = (int32_t)(to - from);
            PITH_VECTOR_BROADCAST(team, pith_index, begin, turn);
            PITH_VECTOR_BROADCAST(team, int32_t, count, turn);
            pith_vector_barrier(team);
            for (int32_t f = pith_vector_rank(team); f < count; f += pith_vector_length(team)) {
                const int32_t column = b_columns[begin + f];
                const PITH_T term = pith_mul(a_values[first + turn], b_values[begin + f]);
                int32_t place = 0;
                for (int32_t length = own.count; length > 1; length -= length / 2)
                    place += held[place + length / 2] <= column ? length / 2 : 0;
                if (own.count > 0 && held[place] == column)
                    sums[place] = pith_add(sums[place], term);
                else if (column >= own.low && column < own.high)
                    pith_atomic_min(lacking, own.row);
            }
        }
    }
    pith_vector_barrier(team);
    PITH_VECTOR_FOR(team, k, own.count)
        values[own.begin + k] = sums[k];
}

/* Adds factor B to the values, or to zeros if it `begins`. `lacking` is the first row that lacks an entry. */
PITH_REDUCE(PITH_TYPED(pith_add_values), i, (MIN, pith_index, lacking), (VALUE, bool, begins),
            (VALUE, pith_cf64, factor), (IN, int64_t, b_offsets), (IN, int32_t, b_columns),
            (IN, PITH_T, b_values), (IN, int64_t, offsets), (IN, int32_t, columns), (INOUT, PITH_T, values))
{
    for (pith_index e = offsets[i]; begins && e < offsets[i + 1]; ++e)
        values[e] = PITH_FROM_REAL(0);
    for (pith_index f = b_offsets[i]; f < b_offsets[i + 1]; ++f) {
        const pith_index place = pith_find_entry(columns, offsets[i], offsets[i + 1], b_columns[f]);
        *lacking = pith_min(*lacking, place < 0 ? i : PITH_INDEX_MAX);
        if (place >= 0)
            values[place] = pith_add(values[place], pith_mul(PITH_NARROWED(factor), b_values[f]));
    }
}

PITH_FOR(PITH_TYPED(pith_sum_triplets), e, (IN, int64_t, starts), (IN, int32_t, triplets),
         (IN, PITH_T, given), (OUT, PITH_T, values))
{
    PITH_T sum = starts[e] < starts[e + 1] ? given[triplets[starts[e]]] : PITH_FROM_REAL(0);
    for (pith_index k = starts[e] + 1; k < starts[e + 1]; ++k)
        sum = pith_add(sum, given[triplets[k]]);
    values[e] = sum;
}

PITH_FOR_2D(PITH_TYPED(pith_multiply_columns), i, k, (VALUE, pith_cf64, alpha), (VALUE, pith_cf64, beta),
            (IN, int64_t, offsets), (IN, int32_t, columns), (IN, PITH_T, values), (IN, PITH_T, x, RANK(2)),
            (INOUT, PITH_T, y, RANK(2)))
{
    PITH_T sum = PITH_FROM_REAL(0);
    for (pith_index e = offsets[i]; e < offsets[i + 1]; ++e)
        sum = pith_add(sum, pith_mul(values[e], PITH_AT(x, columns[e], k)));
    sum = pith_mul(PITH_NARROWED(alpha), sum);
    if (beta.re != 0 || beta.im != 0)
        sum = pith_add(sum, pith_mul(PITH_NARROWED(beta), PITH_AT(y, i, k)));
    PITH_AT(y, i, k) = sum;
}
