static inline PITH_T PITH_TYPED(pith_narrow)(double re, double im)
{
#if PITH_T_IS(PITH_WITH_COMPLEX)
    return PITH_TYPED(pith_make)((PITH_T_REAL)re, (PITH_T_REAL)im);
#else
    (void)im;
    return (PITH_T)re;
#endif
}

#define PITH_NOTHING PITH_TYPED(pith_narrow)(0, 0)

typedef struct PITH_TYPED(pith_factors) {
    PITH_T alpha, beta;
    bool reads_y;
} PITH_TYPED(pith_factors);

static inline PITH_TYPED(pith_factors) PITH_TYPED(pith_factors_of)(const pith_product product)
{
    PITH_TYPED(pith_factors) factors;
    factors.alpha = PITH_TYPED(pith_narrow)(product.alpha.re, product.alpha.im);
    factors.beta = PITH_TYPED(pith_narrow)(product.beta.re, product.beta.im);
    factors.reads_y = pith_real(factors.beta) != 0 || pith_imag(factors.beta) != 0;
    return factors;
}

static inline void PITH_TYPED(pith_store_row)(const PITH_TYPED(pith_factors) factors, PITH_T sum, PITH_T *y)
{
    const PITH_T scaled = pith_mul(factors.alpha, sum);
    if (factors.reads_y)
        *y = pith_add(scaled, pith_mul(factors.beta, *y));
    else
        *y = scaled;
}

static inline void PITH_TYPED(pith_store_piece)(const pith_product product, const pith_row_task piece,
                                                PITH_T sum, PITH_T *y, PITH_T *sums)
{
    if (piece.kind == PITH_TASK_PIECE)
        sums[piece.row] = sum;
    else
        PITH_TYPED(pith_store_row)(PITH_TYPED(pith_factors_of)(product), sum, y + piece.row);
}

/* ---- One thread to a share of the tasks ---- */

static inline PITH_T PITH_TYPED(pith_sum_in_order)(pith_index length, const int32_t *columns,
                                                   const PITH_T *values, const PITH_T *x)
{
    PITH_T sum = PITH_NOTHING;
    for (pith_index k = 0; k < length; ++k)
        sum = pith_add(sum, pith_mul(values[k], x[columns[k]]));
    return sum;
}

static inline PITH_T PITH_TYPED(pith_join_lanes)(PITH_T *lanes)
{
    for (pith_index width = PITH_ROW_LANES / 2; width > 0; width /= 2)
        for (pith_index l = 0; l < width; ++l)
            lanes[l] = pith_add(lanes[2 * l], lanes[2 * l + 1]);
    return lanes[0];
}

/* Towards the piece's end it asks for the next one, which may lie anywhere. */
static inline PITH_T PITH_TYPED(pith_sum_in_lanes)(const pith_row_task piece, pith_index next_begin,
                                                   const int32_t *columns, const PITH_T *values,
                                                   const PITH_T *x)
{
    const pith_index end = piece.begin + piece.entries;
    const pith_index distance = pith_min((pith_index)piece.entries, (pith_index)PITH_PIECE_AHEAD);
    PITH_T lanes[PITH_ROW_LANES];
    for (int l = 0; l < PITH_ROW_LANES; ++l)
        lanes[l] = PITH_NOTHING;
    pith_index k = piece.begin;
    for (;; k += PITH_ROW_LANES) {
        const pith_index ahead = k + distance + (k + distance < end ? 0 : next_begin - end);
        pith_prefetch(columns + ahead, PITH_ROW_LANES);
        pith_prefetch(values + ahead, PITH_ROW_LANES);
        if (k + PITH_ROW_LANES > end)
            break;
        for (int l = 0; l < PITH_ROW_LANES; ++l)
            lanes[l] = pith_add(lanes[l], pith_mul(values[k + l], x[columns[k + l]]));
    }
    for (pith_index l = 0; l < end - k; ++l)
        lanes[l] = pith_add(lanes[l], pith_mul(values[k + l], x[columns[k + l]]));
    return PITH_TYPED(pith_join_lanes)(lanes);
}

/* `columns` and `values` start at the task, which has PITH_BAND_ROWS rows or more. The last group of them
 * overlaps the one before. */
static inline void PITH_TYPED(pith_sum_band)(const pith_row_task task, const int32_t *columns,
                                             const PITH_T *values, const PITH_T *x, PITH_T *all)
{
    const pith_index length = task.entries / task.rows;
    for (pith_index done = 0; done < task.rows; done += PITH_BAND_ROWS) {
        const pith_index row = pith_min(done, (pith_index)task.rows - PITH_BAND_ROWS);
        PITH_T sums[PITH_BAND_ROWS];
        for (int r = 0; r < PITH_BAND_ROWS; ++r)
            sums[r] = PITH_NOTHING;
        pith_prefetch_one(x + columns[length - 1] + done + PITH_X_AHEAD);
        for (pith_index k = 0; k < length; ++k) {
            pith_prefetch(values + done * length + k * PITH_BAND_ROWS + PITH_BAND_AHEAD, PITH_BAND_ROWS);
            for (int r = 0; r < PITH_BAND_ROWS; ++r)
                sums[r] =
                    pith_add(sums[r], pith_mul(values[(row + r) * length + k], x[columns[k] + row + r]));
        }
        for (int r = 0; r < PITH_BAND_ROWS; ++r)
            all[row + r] = sums[r];
    }
}

/* `offsets` starts at the task. */
static inline void PITH_TYPED(pith_sum_rows)(pith_index rows, const int64_t *offsets, const int32_t *columns,
                                             const PITH_T *values, const PITH_T *x, PITH_T *sums)
{
    for (pith_index row = 0; row < rows; ++row) {
        const pith_index begin = offsets[row], length = offsets[row + 1] - begin;
        pith_prefetch(values + begin + PITH_BAND_AHEAD, PITH_BAND_ROWS);
        sums[row] = PITH_TYPED(pith_sum_in_order)(length, columns + begin, values + begin, x);
    }
}

/* Runs tasks from `next` until one leaves the tile or follows a long row, and gives that one. Their rows of y
 * are stored together, and past the cache only if they fill whole lines. */
static inline pith_index PITH_TYPED(pith_multiply_tile)(const pith_team team, const pith_product product,
                                                        pith_index next, pith_index end,
                                                        const pith_row_task *tasks, const int64_t *offsets,
                                                        const int32_t *columns, const PITH_T *values,
                                                        const PITH_T *x, PITH_T *y)
{
    const PITH_TYPED(pith_factors) factors = PITH_TYPED(pith_factors_of)(product);
    const pith_index first = tasks[next].row;
    const bool streams = product.exceeds_cache && !factors.reads_y && (uint64_t)(y + first) % 64 == 0;
    pith_index rows = 0;
    PITH_T sums[PITH_SERIAL_TILE];
    do {
        const pith_row_task task = tasks[next];
        /* A band skips most columns and offsets, so the processor cannot foresee those of later tasks. */
        const pith_row_task later = tasks[pith_min(next + PITH_TASKS_AHEAD, end - 1)];
        pith_prefetch(columns + later.begin, 32);
        pith_prefetch(offsets + later.row, 4);
        pith_prefetch_one(tasks + next + PITH_TASK_LIST_AHEAD);
        if (!streams)
            pith_prefetch(y + task.row, task.rows);
        if (task.kind == PITH_TASK_BAND && task.rows >= PITH_BAND_ROWS)
            PITH_TYPED(pith_sum_band)(task, columns + task.begin, values + task.begin, x, sums + rows);
        else
            PITH_TYPED(pith_sum_rows)(task.rows, offsets + task.row, columns, values, x, sums + rows);
        rows += task.rows;
    } while (++next < end && tasks[next].row == first + rows && (first + rows) % PITH_SERIAL_TILE != 0);

    if (streams && rows == PITH_SERIAL_TILE) {
        for (pith_index row = 0; row < rows; ++row)
            sums[row] = pith_mul(factors.alpha, sums[row]);
        pith_vector_stream(team, y + first, sums, rows);
    } else {
        for (pith_index row = 0; row < rows; ++row)
            PITH_TYPED(pith_store_row)(factors, sums[row], y + first + row);
    }
    return next;
}

PITH_TEAM(PITH_TYPED(pith_multiply_shares), team, (VALUE, pith_product, product), (IN, pith_row_task, tasks),
          (IN, int64_t, offsets), (IN, int32_t, columns), (IN, PITH_T, values), (IN, PITH_T, x),
          (INOUT, PITH_T, y))
{
    const pith_index share = pith_league_rank(team), shares = pith_league_size(team);
    const pith_index end = pith_first_task(product, tasks, share + 1, shares);
    for (pith_index next = pith_first_task(product, tasks, share, shares); next < end;)
        next =
            PITH_TYPED(pith_multiply_tile)(team, product, next, end, tasks, offsets, columns, values, x, y);
}

PITH_TEAM(PITH_TYPED(pith_multiply_piece_shares), team, (VALUE, pith_product, product),
          (IN, pith_row_task, pieces), (IN, int32_t, columns), (IN, PITH_T, values), (IN, PITH_T, x),
          (INOUT, PITH_T, y), (OUT, PITH_T, sums))
{
    const pith_index share = pith_league_rank(team), shares = pith_league_size(team);
    const pith_index end = product.pieces * (share + 1) / shares;
    for (pith_index k = product.pieces * share / shares; k < end; ++k) {
        const PITH_T sum = PITH_TYPED(pith_sum_in_lanes)(pieces[k], pieces[pith_min(k + 1, end - 1)].begin,
                                                         columns, values, x);
        PITH_TYPED(pith_store_piece)(product, pieces[k], sum, y, sums);
    }
}

/* ---- One team of PITH_ROW_LANES members to a task ---- */

/* A member's products in the round that starts at entry `first` of a task. A band's entry k
 * is in its row k / length, which `reciprocal`, 2^20 / length + 1, gives exactly; other tasks pass 0. Loads
 * past the end repeat the last entry, so that no branch keeps them from being in flight together. */
static inline void PITH_TYPED(pith_load_round)(uint32_t loads, uint32_t first, uint32_t entries,
                                               uint32_t length, uint32_t reciprocal, const int32_t *columns,
                                               const PITH_T *values, const PITH_T *x, PITH_T *products)
{
    uint32_t column[PITH_ROUND_LOADS];
    PITH_UNROLL
    for (uint32_t u = 0; u < loads; ++u) {
        const uint32_t k = pith_min(first + u * PITH_ROW_LANES, entries - 1), row = k * reciprocal >> 20;
        column[u] = (uint32_t)columns[k - row * length] + row;
        products[u] = values[k];
    }
    PITH_UNROLL
    for (uint32_t u = 0; u < loads; ++u)
        products[u] = pith_mul(products[u], x[column[u]]);
}

/* A row of a band that one round of loads covers. Neighbouring members use all of each line between them, so
 * staging the products would only add instructions. */
static inline PITH_T PITH_TYPED(pith_sum_narrow_row)(uint32_t length, const int32_t *columns,
                                                     const PITH_T *values, const PITH_T *x)
{
    PITH_T terms[PITH_ROUND_LOADS], sum = PITH_NOTHING;
    PITH_UNROLL
    for (uint32_t u = 0; u < PITH_ROUND_LOADS; ++u) {
        const uint32_t k = pith_min(u, length - 1);
        terms[u] = pith_mul(values[k], x[(uint32_t)columns[k]]);
    }
    PITH_UNROLL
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
        PITH_UNROLL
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
        PITH_UNROLL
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
            PITH_UNROLL
            for (uint32_t u = 0; u < PITH_ROUND_LOADS; ++u) {
                const pith_index k = piece.begin + pith_min(first + u * PITH_ROW_LANES, piece.entries - 1U);
                column[u] = (uint32_t)columns[k];
                value[u] = values[k];
            }
            PITH_UNROLL
            for (uint32_t u = 0; u < PITH_ROUND_LOADS; ++u)
                fetched[u] = x[column[u] < popular ? 0 : column[u]];
            PITH_UNROLL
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

/* ---- For any team ---- */

PITH_TEAM(PITH_TYPED(pith_join_pieces), team, (VALUE, pith_product, product), (IN, pith_split_row, splits),
          (IN, int64_t, offsets), (IN, PITH_T, sums), (INOUT, PITH_T, y), (SCRATCH, PITH_T, staged))
{
    const pith_index first = splits[pith_league_rank(team)].first, row = splits[pith_league_rank(team)].row;
    const pith_index pieces = pith_row_pieces(offsets[row + 1] - offsets[row]);
    PITH_TEAM_FOR(team, l, PITH_ROW_LANES) {
        PITH_T sum = PITH_NOTHING;
        for (pith_index piece = l; piece < pieces; piece += PITH_ROW_LANES)
            sum = pith_add(sum, sums[first + piece]);
        staged[l] = sum;
    }
    pith_team_barrier(team);
    PITH_TEAM_SINGLE(team) {
        PITH_T lanes[PITH_ROW_LANES];
        for (int l = 0; l < PITH_ROW_LANES; ++l)
            lanes[l] = staged[l];
        PITH_TYPED(pith_store_row)(PITH_TYPED(pith_factors_of)(product), PITH_TYPED(pith_join_lanes)(lanes),
                                   y + row);
    }
}

PITH_FOR(PITH_TYPED(pith_gather_values), k, (IN, int64_t, positions), (IN, PITH_T, values),
         (OUT, PITH_T, gathered))
{
    gathered[k] = values[positions[k]];
}

PITH_FOR(PITH_TYPED(pith_pack_x), k, (IN, int32_t, order), (IN, PITH_T, x), (OUT, PITH_T, packed))
{
    packed[k] = x[order[k]];
}

#undef PITH_NOTHING
