/* Kernels that resemble a mistake, and that the build step must accept. */
#include <pith/kernel.h>

/* ---- Reducers ---- */

typedef struct {
    double sum, lost;
} kahan;

static inline kahan kahan_identity(void)
{
    return (kahan){0, 0};
}

static inline kahan kahan_join(kahan a, kahan b)
{
    const double term = b.sum - (a.lost + b.lost), sum = a.sum + term;
    return (kahan){sum, (sum - a.sum) - term};
}

typedef struct {
    int64_t count;
    float mean, squares;
} moments;

static inline moments moments_identity(void)
{
    return (moments){0};
}

static inline moments moments_join(moments a, moments b)
{
    const int64_t count = a.count + b.count;
    const float gap = b.mean - a.mean, share = count ? (float)b.count / (float)count : 0;
    return (moments){count, a.mean + gap * share, a.squares + b.squares + gap * gap * share * (float)a.count};
}

typedef struct {
    double value[3];
    pith_index at[3];
} podium;

static inline podium podium_identity(void)
{
    return (podium){{-INFINITY, -INFINITY, -INFINITY}, {-1, -1, -1}};
}

static inline void enter(podium *best, double value, pith_index at)
{
    for (int k = 0; k < 3; ++k) {
        if (value > best->value[k]) {
            const podium old = *best;
            best->value[k] = value;
            best->at[k] = at;
            value = old.value[k];
            at = old.at[k];
        }
    }
}

static inline podium podium_join(podium a, podium b)
{
    for (int k = 0; k < 3; ++k)
        enter(&a, b.value[k], b.at[k]);
    return a;
}

typedef struct {
    double sum;
    bool is_fresh;
} segment;

static inline segment segment_identity(void)
{
    return (segment){0, false};
}

static inline segment segment_join(segment a, segment b)
{
    return b.is_fresh ? b : (segment){a.sum + b.sum, a.is_fresh};
}

static inline double count_and_halve(int64_t *count, double value)
{
    *count += value > 0;
    return value / 2;
}

PITH_REDUCE(compensated_sum, i, (CUSTOM, kahan, s), (IN, double, x))
{
    const double term = x[i] / 7 - s->lost, sum = s->sum + term;
    s->lost = (sum - s->sum) - term;
    s->sum = sum;
}

PITH_REDUCE(welford, i, (CUSTOM, moments, m), (IN, float, x))
{
    const float gap = x[i] - m->mean;
    m->mean += gap / (float)++m->count;
    m->squares += gap * (x[i] - m->mean);
}

PITH_REDUCE(top_three, i, (CUSTOM, podium, best), (IN, double, x))
{
    enter(best, x[i], i);
}

PITH_REDUCE(argmin_by_hand, i, (MINLOC, pith_loc_f64, best), (IN, double, x))
{
    if (x[i] >= best->value)
        return;
    best->value = x[i];
    best->index = i;
}

PITH_REDUCE(other_spellings, i, (SUM, double, s), (PRODUCT, double, p), (MAX, double, top),
            (MIN, double, low), (ALL, bool, all), (ANY, int, any), (BIT_OR, uint32_t, bits), (IN, double, x))
{
    *s -= x[i];
    *s = fma(x[i], x[i], *s);
    *p /= x[i];
    if (x[i] == 0)
        *p = 0;
    const double old = *top;
    *top = old > x[i] ? old : x[i];
    if (!(*low <= x[i]))
        *low = x[i];
    *all &= x[i] > 0;
    if (x[i] != x[i])
        *all = false, *any = 1;
    *bits = *bits | 1U << i % 32;
}

PITH_REDUCE(store_beside_a_reducer, i, (SUM, int64_t, count), (SUM, double, s), (IN, double, x),
            (OUT, double, y))
{
    *s += y[i] = count_and_halve(count, x[i]);
}

PITH_REDUCE(keep_both_in_a_struct, i, (SUM, double, s), (IN, double, x), (OUT, double, y), (OUT, double, z))
{
    struct {
        double total, term;
    } both = {*s, 2 * x[i]};
    y[i] = both.term;
    both.total += both.term;
    z[i] = both.term;
    *s = both.total;
}

PITH_REDUCE(prune_by_the_best, i, (MIN, double, best), (IN, double, bound), (IN, double, cost))
{
    if (bound[i] < *best)
        *best = pith_min(*best, cost[i]);
}

PITH_SCAN(segmented_sum, i, last, (CUSTOM, segment, s), (IN, bool, is_head), (IN, double, x),
          (OUT, double, y))
{
    if (is_head[i])
        *s = (segment){x[i], true};
    else
        s->sum += x[i];
    if (last)
        y[i] = s->sum;
}

PITH_SCAN(latest_head, i, last, (MAX, int64_t, head), (IN, bool, is_head), (OUT, int64_t, y))
{
    if (is_head[i])
        *head = i;
    if (last)
        y[i] = *head;
}

PITH_SCAN(compact, i, last, (SUM, int64_t, count), (IN, double, x), (OUT, double, kept))
{
    const bool stores = last && x[i] > 0;
    if (stores)
        kept[*count] = x[i];
    *count += x[i] > 0;
}

PITH_SCAN(leave_early, i, last, (SUM, int64_t, count), (INOUT, int64_t, x))
{
    *count += x[i];
    if (!last)
        return;
    x[i] = *count;
}

PITH_SCAN(write_in_a_switch, i, last, (SUM, int64_t, count), (OUT, int64_t, y))
{
    switch ((int)last) {
    case 0:
        break;
    default:
        y[i] = *count;
    }
    *count += 1;
}

PITH_SCAN(write_by_a_flag, i, last, (SUM, int64_t, count), (OUT, int64_t, y))
{
    *count += i;
    for (int k = 0; k < (last ? 2 : 0); ++k)
        y[2 * i + k] = *count;
}

PITH_SCAN(write_by_a_pointer, i, last, (SUM, int64_t, count), (OUT, int64_t, y))
{
    int64_t *to = last ? y + i : NULL;
    *count += i;
    if (to)
        *to = *count;
}

PITH_SCAN(write_before_a_label, i, last, (SUM, int64_t, count), (OUT, int64_t, y))
{
    if (!last)
        goto add;
    y[i] = *count;
add:
    *count += i;
}

PITH_TEAM(segments_in_a_team, team, (IN, bool, is_head), (IN, double, x), (OUT, double, y))
{
    segment s;
    PITH_TEAM_SCAN(team, CUSTOM, segment, s, last, j, 100) {
        if (is_head[j])
            s = (segment){x[j], true};
        else
            s.sum += x[j];
        if (last)
            y[j] = s.sum;
    }
}

/* ---- Jumps ---- */

PITH_TEAM(jumps_that_stay_inside, team, (IN, int32_t, x), (OUT, int32_t, y))
{
    for (int round = 0; round < 3; ++round) {
        PITH_TEAM_FOR(team, j, 100) {
            int k = 0;
            for (; k < 9; ++k)
                if (x[j + k] < 0)
                    break;
            switch (k) {
            case 0:
                continue;
            case 1:
                break;
            default:
                goto store;
            }
            k = -1;
        store:
            y[j] = k;
        }
        if (x[round] == 0)
            break;
    }
}

/* ---- Subscripts ---- */

PITH_FOR(red_black, i, (VALUE, int, colour), (INOUT, double, x))
{
    x[2 * i + colour] = (x[2 * i + colour - 1] + x[2 * i + colour + 1]) / 2;
}

PITH_FOR(red_black_by_a_test, i, (VALUE, int, colour), (INOUT, double, x))
{
    if (i % 2 == colour)
        x[i] = (x[i - 1] + x[i + 1]) / 2;
}

PITH_FOR(red_black_by_bits, i, (INOUT, double, x))
{
    if (i & 1)
        return;
    x[i] += x[i + 1];
}

PITH_FOR(wavefront, i, (VALUE, pith_index, d), (INOUT, int32_t, a, RANK(2)))
{
    PITH_AT(a, i, d - i) = PITH_AT(a, i - 1, d - i) + PITH_AT(a, i, d - i - 1) + PITH_AT(a, i - 1, d - i - 1);
}

PITH_FOR(next_row, j, (VALUE, pith_index, row), (INOUT, int32_t, a, RANK(2)))
{
    PITH_AT(a, row, j) = PITH_AT(a, row - 1, j - 1) + PITH_AT(a, row - 1, j);
}

PITH_FOR(one_of_eight, i, (INOUT, double, rho))
{
    if (i % 8 == 0)
        rho[i / 8] += 1;
}

PITH_FOR(quotient_and_remainder, i, (VALUE, pith_index, pitch), (INOUT, double, a), (INOUT, double, b))
{
    a[i / 8 * pitch + i % 8] += 1;
    b[(i >> 3) * pitch + (i & 7)] += 1;
}

PITH_FOR(packed_diagonal, i, (INOUT, double, a), (INOUT, double, b))
{
    a[i * (i + 1) / 2] += 1;
    b[(i + i / 2 * 2 + i % 2) / 2] += 1;
}

PITH_FOR(only_one_iteration, i, (VALUE, pith_index, n), (INOUT, double, x), (INOUT, double, y))
{
    if (i == n)
        x[i] = x[i - 1];
    if (i < 1)
        y[i / 8] += 1;
}

PITH_FOR(another_field, i, (INOUT, pith_cf64, z))
{
    z[i].re = z[i + 1].im;
}

PITH_FOR(mark_a_word, i, (IN, double, x), (INOUT, int32_t, seen), (INOUT, int32_t, counts))
{
    seen[i / 8] = 1;
    pith_atomic_add(&counts[i / 8], x[i] > 0);
}

/* ---- Outputs that are read ---- */

PITH_FOR(forward_substitution, i, (VALUE, int, n), (IN, double, lower, RANK(2)), (OUT, double, x, RANK(2)))
{
    for (int k = 0; k < n; ++k) {
        double rest = 1;
        for (int j = 0; j < k; ++j)
            rest -= PITH_AT(lower, k, j) * PITH_AT(x, i, j);
        PITH_AT(x, i, k) = rest / PITH_AT(lower, k, k);
    }
}

PITH_FOR(recurrence, i, (VALUE, int, n), (OUT, double, y))
{
    for (int k = 0; k < n; ++k)
        y[i * n + k] = k < 2 ? 1 : y[i * n + k - 1] + y[i * n + k - 2];
}

PITH_FOR(sweep_there_and_back, i, (VALUE, int, n), (OUT, double, y))
{
    double *row = y + i * n;
    row[0] = 1;
    for (int k = 1; k < n; ++k)
        row[k] = row[k - 1] / 2;
    for (int k = n - 2; k >= 0; --k)
        row[k] -= row[k + 1];
}

PITH_FOR(insertion_sort, i, (IN, double, x), (OUT, double, y))
{
    for (int k = 0; k < 8; ++k) {
        int j = k;
        for (; j > 0 && y[8 * i + j - 1] > x[8 * i + k]; --j)
            y[8 * i + j] = y[8 * i + j - 1];
        y[8 * i + j] = x[8 * i + k];
    }
}

PITH_TEAM(read_what_the_team_wrote, team, (OUT, double, y), (OUT, double, z))
{
    PITH_TEAM_FOR(team, j, 8)
        y[j] = (double)j;
    pith_team_barrier(team);
    PITH_TEAM_FOR(team, j, 7)
        z[j] = y[j + 1];
}
