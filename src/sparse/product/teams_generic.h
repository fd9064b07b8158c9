/* A GPU's product: one team of PITH_ROW_LANES members to a task. */

/* A member's products in the round that starts at entry `first` of a task. A band's entry k
 * is in its row k / length, which `reciprocal`, 2^20 / length + 1, gives exactly; other tasks pass 0. Loads
 * past the end repeat the last entry, so that no branch keeps them from being in flight together. */
static inline void PITH_TYPED(pith_load_round)(uint32_t loads, uint32_t first, uint32_t entries,
                                               uint32_t length, uint32_t reciprocal, const int32_t *columns,
                                               const PITH_T *values, const PITH_T *x, PITH_T *products)
{
    uint32_t column[PITH_ROUND_LOADS];
    for (uint32_t u = 0; u < loads; ++u) {
        const uint32_t k = pith_min(first + u * PITH_ROW_LANES, entries - 1), row = k * reciprocal >> 20;
        column[u] = (uint32_t)columns[k - row * length] + row;
        products[u] = values[k];
    }
    for (uint32_t u = 0; u < loads; ++u)
        products[u] = pith_mul(products[u], x[column[u]]);
}

/* A row of a band that one round of loads covers. Neighbouring members use all of each line between them, so
 * staging the products would only add instructions. */
static inline PITH_T PITH_TYPED(pith_sum_narrow_row)(uint32_t length, const int32_t *columns,
                                                     const PITH_T *values, const PITH_T *x)
{
    PITH_T terms[PITH_ROUND_LOADS], sum = PITH_NOTHING;
    for (uint32_t u = 0; u < PITH_ROUND_LOADS; ++u) {
        const uint32_t k = pith_min(u, length - 1);
        terms[u] = pith_mul(values[k], x[(uint32_t)columns[k]]);
    }
    for (uint32_t u = 0; u < PITH_ROUND_LOADS; ++u)
        if (u < length)
            sum = pith_add(sum, terms[u]);
    return sum;
}

PITH_TEAM(PITH_TYPED(pith_multiply_tasks), team, (VALUE, pith_product, product), (FIXED, uint32_t, loads),
          (IN, pith_row_task, tasks), (IN, int64_t, offsets), (IN, int32_t, columns), (IN, PITH_T, values),
          (IN, PITH_T, x), (INOUT, PITH_T, y), (SCRATCH, PITH_T, staged))
{
    const pith_row_task task = tasks[pith_league_rank(team)];
    const uint32_t member = (uint32_t)pith_team_rank(team), entries = task.entries;
    const bool band = task.kind == PITH_TASK_BAND;
    const uint32_t length = band ? entries / task.rows : 0, reciprocal = band ? (1U << 20) / length + 1 : 0;

    if (band && length <= PITH_ROUND_LOADS) {
        if (member < task.rows) {
            const PITH_T sum = PITH_TYPED(pith_sum_narrow_row)(
                length, columns + task.begin, values + task.begin + (pith_index)member * length, x + member);
            PITH_TYPED(pith_store_row)(PITH_TYPED(pith_factors_of)(product), sum, y + task.row + member);
        }
        return;
    }

    /* The entries of this member's row. */
    uint32_t next = 0, end = 0;
    if (band && member < task.rows) {
        next = member * length;
        end = next + length;
    } else if (member < task.rows) {
        next = (uint32_t)(offsets[(pith_index)task.row + member] - task.begin);
        end = (uint32_t)(offsets[(pith_index)task.row + member + 1] - task.begin);
    }

    PITH_T sum = PITH_NOTHING;
    for (uint32_t first = 0; first < entries; first += loads * PITH_ROW_LANES) {
        PITH_T products[PITH_ROUND_LOADS];
        PITH_TYPED(pith_load_round)(loads, first + member, entries, length, reciprocal, columns + task.begin,
                                    values + task.begin, x, products);
        for (uint32_t u = 0; u < loads; ++u)
            staged[PITH_PADDED(member + u * PITH_ROW_LANES)] = products[u];
        pith_team_barrier(team);
        for (; next < pith_min(end, first + loads * PITH_ROW_LANES); ++next)
            sum = pith_add(sum, staged[PITH_PADDED(next - first)]);
        pith_team_barrier(team);
    }
    if (member < task.rows)
        PITH_TYPED(pith_store_row)(PITH_TYPED(pith_factors_of)(product), sum, y + task.row + member);
}

/* It has no scratch, which leaves a GPU's whole first cache to x. */
PITH_TEAM(PITH_TYPED(pith_multiply_pieces), team, (VALUE, pith_product, product), (IN, pith_row_task, pieces),
          (IN, int32_t, columns), (IN, PITH_T, values), (IN, PITH_T, x), (INOUT, PITH_T, y),
          (OUT, PITH_T, sums))
{
    const pith_row_task piece = pieces[pith_league_rank(team)];
    const uint32_t loads = PITH_PIECE_LOADS;
    PITH_T sum = PITH_NOTHING;
    for (uint32_t first = (uint32_t)pith_team_rank(team); first < piece.entries;
         first += loads * PITH_ROW_LANES) {
        PITH_T products[PITH_ROUND_LOADS];
        PITH_TYPED(pith_load_round)(loads, first, piece.entries, 0, 0, columns + piece.begin,
                                    values + piece.begin, x, products);
        for (uint32_t u = 0; u < loads; ++u)
            if (first + u * PITH_ROW_LANES < piece.entries)
                sum = pith_add(sum, products[u]);
    }
    PITH_TEAM_JOIN(team, SUM, PITH_T, sum);
    PITH_TEAM_SINGLE(team)
        PITH_TYPED(pith_store_piece)(product, piece, sum, y, sums);
}

/* For a packed x, and members of PITH_ROW_LANES lanes. A GPU's cache cannot tell the first, `popular`,
 * elements from those that pass through once, so each team keeps them in scratch, and stays for many pieces.
 */
PITH_TEAM(PITH_TYPED(pith_multiply_packed_pieces), team, (VALUE, pith_product, product),
          (VALUE, uint32_t, popular), (IN, pith_row_task, pieces), (IN, int32_t, columns),
          (IN, PITH_T, values), (IN, PITH_T, x), (INOUT, PITH_T, y), (OUT, PITH_T, sums),
          (SCRATCH, PITH_T, kept))
{
    const uint32_t lane = (uint32_t)pith_vector_rank(team);
    PITH_TEAM_FOR(team, line, (popular + PITH_ROW_LANES - 1) / PITH_ROW_LANES)
        PITH_VECTOR_FOR(team, k, line * PITH_ROW_LANES,
                        pith_min((line + 1) * PITH_ROW_LANES, (pith_index)popular))
            kept[k] = x[k];
    pith_team_barrier(team);

    const pith_index members = pith_league_size(team) * pith_team_size(team);
    pith_index next = pith_league_rank(team) * pith_team_size(team) + pith_team_rank(team);
    for (pith_row_task following = pieces[pith_min(next, product.pieces - 1)]; next < product.pieces;) {
        const pith_row_task piece = following;
        next += members;
        following = pieces[pith_min(next, product.pieces - 1)];
        PITH_T sum = PITH_NOTHING;
        for (uint32_t first = lane; first < piece.entries; first += PITH_ROUND_LOADS * PITH_ROW_LANES) {
            uint32_t column[PITH_ROUND_LOADS];
            PITH_T value[PITH_ROUND_LOADS], fetched[PITH_ROUND_LOADS];
            for (uint32_t u = 0; u < PITH_ROUND_LOADS; ++u) {
                const pith_index k = piece.begin + pith_min(first + u * PITH_ROW_LANES, piece.entries - 1U);
                column[u] = (uint32_t)columns[k];
                value[u] = values[k];
            }
            for (uint32_t u = 0; u < PITH_ROUND_LOADS; ++u)
                fetched[u] = x[column[u] < popular ? 0 : column[u]];
            for (uint32_t u = 0; u < PITH_ROUND_LOADS; ++u) {
                const PITH_T held = kept[pith_min(column[u], popular - 1)];
                const PITH_T added =
                    pith_add(sum, pith_mul(value[u], column[u] < popular ? held : fetched[u]));
                sum = first + u * PITH_ROW_LANES < piece.entries ? added : sum;
            }
        }
        PITH_VECTOR_JOIN(team, SUM, PITH_T, sum);
        PITH_VECTOR_SINGLE(team)
            PITH_TYPED(pith_store_piece)(product, piece, sum, y, sums);
    }
}
