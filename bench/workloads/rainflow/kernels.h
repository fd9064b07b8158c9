/* A lane takes a history. It searches a BATCH of samples for turning points, without a branch, and then
 * counts those. */
#include "../by_length.h"
#include "../tuning.h"

enum { BATCH = PITH_ON_CPU ? 64 : 16 };

/* ---- The list ---- */

/* The turning points that are not yet counted, followed by those of the batch. The first `room` entries,
 * which are all that most histories need, lie in scratch, interleaved with those of the other lanes. */
typedef struct list {
    double *near;
    double *far;
    int room, lanes;
    bool fits; /* a promise that only the near entries are used */
} list;

static inline double entry(list l, int k)
{
    return l.fits || k < l.room ? l.near[(pith_index)k * l.lanes] : l.far[k];
}

static inline void set_entry(list l, int k, double value)
{
    if (l.fits || k < l.room)
        l.near[(pith_index)k * l.lanes] = value;
    else
        l.far[k] = value;
}

/* ---- Records ---- */

/* A GPU reads a SECTOR before it stores a part of it. So where there are several lanes, each keeps up to
 * STAGED numbers in scratch, and after each batch they store those together. */
enum { SECTOR = 4, STAGED = 32, PITCH = STAGED + 1 };

/* Numbers that wait in scratch for their place in `records`. */
typedef struct backlog {
    alignas(16) pith_index place;
    int32_t count;
} backlog;

typedef struct counter {
    double *records;
    double *staged;
    backlog waiting; /* here `count` includes what did not fit, and was stored at once */
    int capacity;
    int depth;            /* of the list */
    double latest;        /* sample */
    bool rising, falling; /* the latest step that was not flat */
} counter;

static inline void emit(counter *s, double weight, double a, double b)
{
    const double record[3] = {weight, fabs(a - b), (a + b) / 2};
    if (s->waiting.count + 3 <= s->capacity) {
        PITH_UNROLL
        for (int k = 0; k < 3; k++)
            s->staged[s->waiting.count + k] = record[k];
    } else {
        PITH_UNROLL
        for (int k = 0; k < 3; k++)
            s->records[s->waiting.place + s->waiting.count + k] = record[k];
    }
    s->waiting.count += 3;
}

/* All the lanes call this. Each keeps back what starts a sector, unless it `ends` here. */
static inline void flush(pith_team team, counter *s, bool ends, const double *staged, backlog *backlogs)
{
    const int count = s->waiting.count;
    const int excess = pith_max(count - s->capacity + 2, 0) / 3 * 3;
    const int kept =
        ends || excess > 0 ? 0 : pith_min((int)((s->waiting.place + count) & (SECTOR - 1)), count);
    if (s->capacity > 0) {
        const backlog own = {s->waiting.place, count - excess - kept};
        backlogs[pith_vector_rank(team)] = own;
        pith_vector_barrier(team);
        PITH_UNROLL
        for (int lane = 0; lane < pith_vector_length(team); lane++) {
            const backlog other = backlogs[lane];
            PITH_UNROLL
            for (int k = pith_vector_rank(team); k < STAGED; k += pith_vector_length(team))
                if (k < other.count)
                    s->records[other.place + k] = staged[lane * PITCH + k];
        }
        pith_vector_barrier(team);
    }
    for (int k = 0; k < kept; k++)
        s->staged[k] = s->staged[count - kept + k];
    s->waiting.place += count - kept;
    s->waiting.count = kept;
}

/* ---- Counting ---- */

typedef struct double_pair {
    alignas(16) double v[2];
} double_pair;

/* BATCH samples, also as pairs. Those from `first` to `last` are the history's; `last` is BATCH if it goes
 * on. */
typedef struct batch {
    const double *samples;
    const double_pair *pairs;
    int first, last;
} batch;

/* A GPU takes a whole batch, in which the first and last samples repeat: that changes nothing. */
static inline void load_batch(batch b, double_pair held[BATCH / 2])
{
    if (b.first == 0 && b.last == BATCH) {
        PITH_UNROLL
        for (int k = 0; k < BATCH / 2; k++)
            held[k] = b.pairs[k];
    } else {
        PITH_UNROLL
        for (int k = 0; k < BATCH; k++)
            held[k / 2].v[k % 2] = b.samples[pith_max(pith_min(k, b.last), b.first)];
    }
    pith_prefetch_one(b.samples + b.last);
}

/* Puts the turning points of a batch behind the list, and returns where they end. */
static inline int find_turns(counter *s, list l, batch b)
{
    double_pair held[BATCH / 2];
    if (!PITH_ON_CPU)
        load_batch(b, held);
    pith_prefetch(b.samples + 2 * (pith_index)BATCH, BATCH);
    int end = s->depth;
    PITH_UNROLL
    for (int k = PITH_ON_CPU ? b.first : 0; k < (PITH_ON_CPU ? pith_min(b.last + 1, BATCH) : BATCH); k++) {
        const double sample = PITH_ON_CPU ? b.samples[k] : held[k / 2].v[k % 2];
        const bool rises = sample > s->latest;
        const bool falls = sample < s->latest;
        set_entry(l, end, s->latest);
        end += (rises & s->falling) | (falls & s->rising);
        s->rising = rises | (s->rising & !falls);
        s->falling = falls | (s->falling & !rises);
        s->latest = sample;
    }
    set_entry(l, end, s->latest);
    return end + (b.last < BATCH);
}

/* For a CPU, which keeps the top of the list in registers. */
static inline void count_by_points(counter *s, list l, int end)
{
    double a = entry(l, pith_max(s->depth - 2, 0));
    double b = entry(l, s->depth - 1);
    for (int next = s->depth; next < end; next++) {
        const double c = entry(l, next);
        while (s->depth >= 2 && fabs(c - b) >= fabs(b - a)) {
            emit(s, s->depth == 2 ? 0.5 : 1, a, b);
            if (s->depth == 2)
                set_entry(l, 0, b);
            s->depth = pith_max(s->depth - 2, 1);
            b = entry(l, s->depth - 1);
            a = entry(l, pith_max(s->depth - 2, 0));
        }
        set_entry(l, s->depth++, c);
        a = b;
        b = c;
    }
}

/* For a GPU. Each step either closes a cycle or appends a point, so that the lanes stay in one loop. */
static inline void count_by_steps(counter *s, list l, int end)
{
    for (int next = s->depth; next < end;) {
        const double a = entry(l, pith_max(s->depth - 2, 0));
        const double b = entry(l, s->depth - 1);
        const double c = entry(l, next);
        const bool closes = (s->depth >= 2) & (fabs(c - b) >= fabs(b - a));
        const bool half = closes & (s->depth == 2);
        if (closes)
            emit(s, half ? 0.5 : 1, a, b);
        set_entry(l, half ? 0 : closes ? next : s->depth, half ? b : c);
        s->depth += half ? -1 : closes ? -2 : 1;
        next += !closes;
    }
}

static inline void count_batch(counter *s, list l, bool fits, batch b)
{
    l.fits = fits;
    const int end = find_turns(s, l, b);
    if (PITH_ON_CPU)
        count_by_points(s, l, end);
    else
        count_by_steps(s, l, end);
}

/* `pairs` is `history` again. For each lane, `near` holds `room`, `staged` PITCH and `backlogs` one. `far` is
 * as long as `history`, because an oscillation that dies out keeps every sample. */
PITH_TEAM(rainflow_count, team, (FIXED, int, room), (VALUE, pith_index, histories), (IN, int64_t, offsets),
          (IN, double, history), (IN, double_pair, pairs), (OUT, double, far), (OUT, int32_t, num_records),
          (INOUT, double, records), (SCRATCH, double, near), (SCRATCH, double, staged),
          (SCRATCH, backlog, backlogs), (SCRATCH, sorting_room, sorting))
{
    const int lane = pith_vector_rank(team);
    const int lanes = pith_vector_length(team);
    const pith_index i = item_by_length(team, histories, offsets, sorting);
    const bool exists = i < histories;
    const pith_index begin = exists ? offsets[i] : 0;
    const pith_index end = exists ? offsets[i + 1] : 0;
    list l = {.room = room, .lanes = lanes};
    l.near = near + lane;
    l.far = far + begin;
    counter s = {
        .waiting = {3 * begin, 0}, .capacity = lanes > 1 ? STAGED : 0, .depth = 1, .latest = history[begin]};
    s.records = records;
    s.staged = staged + (pith_index)lane * PITCH;
    set_entry(l, 0, s.latest);

    /* Batches start on cache lines. */
    for (pith_index at = (begin + 1) / BATCH * BATCH; pith_vector_ballot(team, at < end); at += BATCH) {
        const batch b = {history + at, pairs + at / 2, (int)pith_max(begin + 1 - at, 0),
                         (int)pith_min(end - 1 - at, BATCH)};
        if (at < end && s.depth < room - BATCH)
            count_batch(&s, l, true, b);
        else if (at < end)
            count_batch(&s, l, false, b);
        flush(team, &s, at + BATCH >= end, staged, backlogs);
    }

    s.capacity = 0;
    for (int k = 1; k < s.depth; k++) {
        emit(&s, 0.5, entry(l, k - 1), entry(l, k));
        s.waiting.place += 3;
        s.waiting.count = 0;
    }
    if (exists)
        num_records[i] = (int32_t)(s.waiting.place / 3 - begin);
}
