/* The algorithm for devices with lanes, where a thread that keeps its own list and records in memory wastes
 * most of each access. Histories of like length go to neighbouring lanes, which keep their lists in scratch
 * and store their records together. */
#include "../by_length.h"

/* ROOM holds a batch of samples, and as much of the list as is usual. */
enum { BATCH = 16, ROOM = 32 };

/* ---- The list ---- */

/* The turning points that are not yet counted, followed by those of the batch. The first ROOM entries,
 * which are all that most histories need, lie in scratch, interleaved with those of the other lanes. */
typedef struct list {
    double *near;
    double *far;
    int lanes;
    bool fits; /* a promise that only the near entries are used */
} list;

static inline double entry(list l, int k)
{
    return l.fits || k < ROOM ? l.near[(pith_index)k * l.lanes] : l.far[k];
}

static inline void set_entry(list l, int k, double value)
{
    if (l.fits || k < ROOM)
        l.near[(pith_index)k * l.lanes] = value;
    else
        l.far[k] = value;
}

/* ---- Records ---- */

/* A GPU reads a SECTOR before it stores a part of it. So each lane keeps up to STAGED numbers in scratch,
 * and after each batch they store those together. */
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
    int depth; /* of the list */
    trend course;
} counter;

static inline void emit(counter *s, double weight, double a, double b)
{
    if (s->waiting.count + 3 <= s->capacity)
        put_record(s->staged + s->waiting.count, weight, a, b);
    else
        put_record(s->records + s->waiting.place + s->waiting.count, weight, a, b);
    s->waiting.count += 3;
}

/* All the lanes call this. Each keeps back what starts a sector, unless it `ends` here. */
static inline void flush(pith_team team, counter *s, bool ends, const double *staged, backlog *backlogs)
{
    const int count = s->waiting.count;
    const int excess = pith_max(count - s->capacity + 2, 0) / 3 * 3;
    const int kept =
        ends || excess > 0 ? 0 : pith_min((int)((s->waiting.place + count) & (SECTOR - 1)), count);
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

/* A lane takes a whole batch, in which the first and last samples repeat: that changes nothing. */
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
    load_batch(b, held);
    int end = s->depth;
    PITH_UNROLL
    for (int k = 0; k < BATCH; k++) {
        set_entry(l, end, s->course.latest);
        end += turns(&s->course, held[k / 2].v[k % 2]);
    }
    set_entry(l, end, s->course.latest);
    return end + (b.last < BATCH);
}

/* Each step either closes a cycle or appends a point, so that the lanes stay in one loop. */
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
    count_by_steps(s, l, find_turns(s, l, b));
}

/* `pairs` is `history` again. For each lane, `near` holds ROOM, `staged` PITCH and `backlogs` one. `far` is
 * as long as `history`. */
PITH_TEAM(rainflow_warps, team, (VALUE, pith_index, histories), (IN, int64_t, offsets), (IN, double, history),
          (IN, double_pair, pairs), (OUT, double, far), (OUT, int32_t, num_records), (INOUT, double, records),
          (SCRATCH, double, near), (SCRATCH, double, staged), (SCRATCH, backlog, backlogs),
          (SCRATCH, sorting_room, sorting))
{
    const int lane = pith_vector_rank(team);
    const int lanes = pith_vector_length(team);
    const pith_index i = item_by_length(team, histories, offsets, sorting);
    const bool exists = i < histories;
    const pith_index begin = exists ? offsets[i] : 0;
    const pith_index end = exists ? offsets[i + 1] : 0;
    list l = {.lanes = lanes};
    l.near = near + lane;
    l.far = far + begin;
    counter s = {
        .waiting = {3 * begin, 0}, .capacity = STAGED, .depth = 1, .course = {.latest = history[begin]}};
    s.records = records;
    s.staged = staged + (pith_index)lane * PITCH;
    set_entry(l, 0, history[begin]);

    /* Batches start on cache lines. */
    for (pith_index at = (begin + 1) / BATCH * BATCH; pith_vector_ballot(team, at < end); at += BATCH) {
        const batch b = {history + at, pairs + at / 2, (int)pith_max(begin + 1 - at, 0),
                         (int)pith_min(end - 1 - at, BATCH)};
        if (at < end && s.depth < ROOM - BATCH)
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
