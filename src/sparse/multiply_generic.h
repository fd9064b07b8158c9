PITH_FUNCTION PITH_T PITH_TYPED(pith_narrow)(double re, double im)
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

PITH_FUNCTION PITH_TYPED(pith_factors) PITH_TYPED(pith_factors_of)(const pith_product product)
{
    PITH_TYPED(pith_factors) factors;
    factors.alpha = PITH_TYPED(pith_narrow)(product.alpha.re, product.alpha.im);
    factors.beta = PITH_TYPED(pith_narrow)(product.beta.re, product.beta.im);
    factors.reads_y = pith_real(factors.beta) != 0 || pith_imag(factors.beta) != 0;
    return factors;
}

PITH_FUNCTION void PITH_TYPED(pith_store_row)(const PITH_TYPED(pith_factors) factors, PITH_T sum,
                                              PITH_GLOBAL PITH_T *y)
{
    const PITH_T scaled = pith_mul(factors.alpha, sum);
    if (factors.reads_y)
        *y = pith_add(scaled, pith_mul(factors.beta, *y));
    else
        *y = scaled;
}

/* ---- One thread to a share of the tasks ---- */

PITH_FUNCTION void PITH_TYPED(pith_ask_for_x)(pith_index length, PITH_GLOBAL const int32_t *columns,
                                              PITH_GLOBAL const PITH_T *x)
{
    for (pith_index k = 0; k < length; ++k)
        pith_prefetch(x + columns[k + PITH_GATHER_AHEAD], 1);
}

PITH_FUNCTION PITH_T PITH_TYPED(pith_sum_in_order)(pith_index length, PITH_GLOBAL const int32_t *columns,
                                                   PITH_GLOBAL const PITH_T *values,
                                                   PITH_GLOBAL const PITH_T *x)
{
    PITH_T sum = PITH_NOTHING;
    for (pith_index k = 0; k < length; ++k)
        sum = pith_add(sum, pith_mul(values[k], x[columns[k]]));
    return sum;
}

PITH_FUNCTION PITH_T PITH_TYPED(pith_join_lanes)(PITH_T *lanes)
{
    for (pith_index width = PITH_ROW_LANES / 2; width > 0; width /= 2)
        for (pith_index l = 0; l < width; ++l)
            lanes[l] = pith_add(lanes[2 * l], lanes[2 * l + 1]);
    return lanes[0];
}

PITH_FUNCTION PITH_T PITH_TYPED(pith_sum_in_lanes)(bool scattered, pith_index length,
                                                   PITH_GLOBAL const int32_t *columns,
                                                   PITH_GLOBAL const PITH_T *values,
                                                   PITH_GLOBAL const PITH_T *x)
{
    PITH_T lanes[PITH_ROW_LANES];
    for (int l = 0; l < PITH_ROW_LANES; ++l)
        lanes[l] = PITH_NOTHING;
    pith_index k = 0;
    for (; k + PITH_ROW_LANES <= length; k += PITH_ROW_LANES) {
        pith_prefetch(columns + k + PITH_READ_AHEAD, PITH_ROW_LANES);
        pith_prefetch(values + k + PITH_READ_AHEAD, PITH_ROW_LANES);
        if (scattered)
            PITH_TYPED(pith_ask_for_x)(PITH_ROW_LANES, columns + k, x);
        for (int l = 0; l < PITH_ROW_LANES; ++l)
            lanes[l] = pith_add(lanes[l], pith_mul(values[k + l], x[columns[k + l]]));
    }
    if (scattered)
        PITH_TYPED(pith_ask_for_x)(length - k, columns + k, x);
    for (pith_index l = 0; l < length - k; ++l)
        lanes[l] = pith_add(lanes[l], pith_mul(values[k + l], x[columns[k + l]]));
    return PITH_TYPED(pith_join_lanes)(lanes);
}

/* `columns`, `values` and `y` start at the task. */
PITH_FUNCTION void PITH_TYPED(pith_multiply_band)(const PITH_TYPED(pith_factors) factors,
                                                  const pith_row_task task,
                                                  PITH_GLOBAL const int32_t *columns,
                                                  PITH_GLOBAL const PITH_T *values,
                                                  PITH_GLOBAL const PITH_T *x, PITH_GLOBAL PITH_T *y)
{
    const pith_index length = task.entries / task.rows;
    pith_index row = 0;
    for (; row + PITH_BAND_ROWS <= task.rows; row += PITH_BAND_ROWS) {
        PITH_T sums[PITH_BAND_ROWS];
        for (int r = 0; r < PITH_BAND_ROWS; ++r)
            sums[r] = PITH_NOTHING;
        for (pith_index k = 0; k < length; ++k) {
            pith_prefetch(values + row * length + k * PITH_BAND_ROWS + PITH_READ_AHEAD, PITH_BAND_ROWS);
            for (int r = 0; r < PITH_BAND_ROWS; ++r)
                sums[r] =
                    pith_add(sums[r], pith_mul(values[(row + r) * length + k], x[columns[k] + row + r]));
        }
        for (int r = 0; r < PITH_BAND_ROWS; ++r)
            PITH_TYPED(pith_store_row)(factors, sums[r], y + row + r);
    }
    for (; row < task.rows; ++row)
        PITH_TYPED(pith_store_row)(
            factors, PITH_TYPED(pith_sum_in_order)(length, columns, values + row * length, x + row), y + row);
}

PITH_TEAM(PITH_TYPED(pith_multiply_shares), team, (VALUE, pith_product, product), (IN, pith_row_task, tasks),
          (IN, int64_t, offsets), (IN, int32_t, columns), (IN, PITH_T, values), (IN, PITH_T, x),
          (INOUT, PITH_T, y), (OUT, PITH_T, sums))
{
    const PITH_TYPED(pith_factors) factors = PITH_TYPED(pith_factors_of)(product);
    const pith_index share = pith_league_rank(team), shares = pith_league_size(team);
    const pith_index end = pith_first_task(product, tasks, share + 1, shares);
    for (pith_index t = pith_first_task(product, tasks, share, shares); t < end; ++t) {
        const pith_row_task task = tasks[t];
        const bool scattered = pith_is_scattered(product, task, columns);
        if (task.kind == PITH_TASK_BAND) {
            /* A band skips most columns and offsets, so the processor cannot foresee those of later tasks. */
            pith_prefetch(columns + tasks[pith_min(t + 2, end - 1)].begin, 32);
            pith_prefetch(offsets + tasks[pith_min(t + 2, end - 1)].row, 1);
            PITH_TYPED(pith_multiply_band)(factors, task, columns + task.begin, values + task.begin, x,
                                           y + task.row);
        } else if (task.kind == PITH_TASK_ROWS) {
            if (scattered)
                PITH_TYPED(pith_ask_for_x)(task.entries, columns + task.begin, x);
            for (pith_index row = task.row; row < (pith_index)task.row + task.rows; ++row) {
                const pith_index begin = offsets[row], length = offsets[row + 1] - begin;
                const PITH_T sum = PITH_TYPED(pith_sum_in_order)(length, columns + begin, values + begin, x);
                PITH_TYPED(pith_store_row)(factors, sum, y + row);
            }
        } else {
            const PITH_T sum = PITH_TYPED(pith_sum_in_lanes)(scattered, task.entries, columns + task.begin,
                                                             values + task.begin, x);
            if (task.kind == PITH_TASK_ROW)
                PITH_TYPED(pith_store_row)(factors, sum, y + task.row);
            else
                sums[t] = sum;
        }
    }
}

/* ---- One team of PITH_ROW_LANES members to a task ---- */

/* A member's products in the round that starts at entry `first` of a task. A band's entry k
 * is in its row k / length, which `reciprocal`, 2^20 / length + 1, gives exactly; other tasks pass 0. Loads
 * past the end repeat the last entry, so that no branch keeps them from being in flight together. */
PITH_FUNCTION void PITH_TYPED(pith_load_round)(uint32_t first, uint32_t entries, uint32_t length,
                                               uint32_t reciprocal, PITH_GLOBAL const int32_t *columns,
                                               PITH_GLOBAL const PITH_T *values, PITH_GLOBAL const PITH_T *x,
                                               PITH_T *products)
{
    uint32_t column[PITH_ROUND_LOADS];
    PITH_UNROLL
    for (uint32_t u = 0; u < PITH_ROUND_LOADS; ++u) {
        const uint32_t k = pith_min(first + u * PITH_ROW_LANES, entries - 1), row = k * reciprocal >> 20;
        column[u] = (uint32_t)columns[k - row * length] + row;
        products[u] = values[k];
    }
    PITH_UNROLL
    for (uint32_t u = 0; u < PITH_ROUND_LOADS; ++u)
        products[u] = pith_mul(products[u], x[column[u]]);
}

/* A row of a band that one round of loads covers. Neighbouring members use all of each line between them, so
 * staging the products would only add instructions. */
PITH_FUNCTION PITH_T PITH_TYPED(pith_sum_narrow_row)(uint32_t length, PITH_GLOBAL const int32_t *columns,
                                                     PITH_GLOBAL const PITH_T *values,
                                                     PITH_GLOBAL const PITH_T *x)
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

PITH_TEAM(PITH_TYPED(pith_multiply_tasks), team, (VALUE, pith_product, product), (IN, pith_row_task, tasks),
          (IN, int64_t, offsets), (IN, int32_t, columns), (IN, PITH_T, values), (IN, PITH_T, x),
          (INOUT, PITH_T, y), (OUT, PITH_T, sums), (SCRATCH, PITH_T, staged))
{
    const pith_row_task task = tasks[pith_league_rank(team)];
    const uint32_t member = (uint32_t)pith_team_rank(team), entries = task.entries;
    const bool band = task.kind == PITH_TASK_BAND, is_short = band || task.kind == PITH_TASK_ROWS;
    const uint32_t length = band ? entries / task.rows : 0, reciprocal = band ? (1U << 20) / length + 1 : 0;

    if (band && length <= PITH_ROUND_LOADS) {
        if (member < task.rows) {
            const PITH_T sum = PITH_TYPED(pith_sum_narrow_row)(
                length, columns + task.begin, values + task.begin + (pith_index)member * length, x + member);
            PITH_TYPED(pith_store_row)(PITH_TYPED(pith_factors_of)(product), sum, y + task.row + member);
        }
        return;
    }

    /* The entries of this member's short row. */
    uint32_t next = 0, end = 0;
    if (band && member < task.rows) {
        next = member * length;
        end = next + length;
    } else if (is_short && member < task.rows) {
        next = (uint32_t)(offsets[(pith_index)task.row + member] - task.begin);
        end = (uint32_t)(offsets[(pith_index)task.row + member + 1] - task.begin);
    }

    PITH_T sum = PITH_NOTHING;
    for (uint32_t first = 0; first < entries; first += PITH_ROUND) {
        PITH_T products[PITH_ROUND_LOADS];
        PITH_TYPED(pith_load_round)(first + member, entries, length, reciprocal, columns + task.begin,
                                    values + task.begin, x, products);
        PITH_UNROLL
        for (uint32_t u = 0; u < PITH_ROUND_LOADS; ++u) {
            const uint32_t k = member + u * PITH_ROW_LANES;
            if (is_short)
                staged[PITH_PADDED(k)] = products[u];
            else if (first + k < entries)
                sum = pith_add(sum, products[u]);
        }
        pith_team_barrier(team);
        for (; next < pith_min(end, first + PITH_ROUND); ++next)
            sum = pith_add(sum, staged[PITH_PADDED(next - first)]);
        pith_team_barrier(team);
    }
    if (!is_short)
        PITH_TEAM_JOIN(team, SUM, PITH_T, sum);
    if (member < task.rows && task.kind == PITH_TASK_PIECE)
        sums[pith_league_rank(team)] = sum;
    else if (member < task.rows)
        PITH_TYPED(pith_store_row)(PITH_TYPED(pith_factors_of)(product), sum, y + task.row + member);
}

/* ---- For any team ---- */

PITH_TEAM(PITH_TYPED(pith_join_pieces), team, (VALUE, pith_product, product), (IN, pith_row_task, tasks),
          (IN, int64_t, splits), (IN, int64_t, offsets), (IN, PITH_T, sums), (INOUT, PITH_T, y),
          (SCRATCH, PITH_T, staged))
{
    const pith_index first = splits[pith_league_rank(team)], row = tasks[first].row;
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

#undef PITH_NOTHING
