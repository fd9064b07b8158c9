/* A CPU's product: one thread to a share of the tasks. Only the list of tasks says what it will read next, so
 * it asks for that itself. */

static inline PITH_T PITH_TYPED(pith_sum_in_order)(pith_index length, const int32_t *columns,
                                                   const PITH_T *values, const PITH_T *x)
{
    PITH_T sum = PITH_NOTHING;
    for (pith_index k = 0; k < length; ++k)
        sum = pith_add(sum, pith_mul(values[k], x[columns[k]]));
    return sum;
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
