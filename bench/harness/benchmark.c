#include "harness/benchmark.h"

#include "support/clock.h"

/* Alone, unless the user gives a count, repetitions go on until the budget is spent, within these bounds. */
static const double budget_seconds = 0.3;
enum { FEWEST_REPETITIONS = 3, MOST_REPETITIONS = 2000 };

/* In turns, short repetitions are timed in batches of about this length, with one wait at the end. */
static const double batch_seconds = 2e-3;
enum { ROUNDS = 5, SAMPLES_PER_TURN = 200, LONGEST_BATCH = 2000 };

void contender_drop(contender *who)
{
    free(who->samples);
    if (who->routine && who->routine->release)
        who->routine->release(&who->task);
}

void judge(result *r, outcome status)
{
    r->verdict = status ? VERDICT_FAIL : VERDICT_PASS;
    if (status) {
        r->seconds = (timing){0};
        append(&r->reason, "%s", last_cause());
    }
}

/* ---- Sharing the cores ---- */

/* Idle threads spin for a while, and would take cores from another pool. A nap outlasts a tick of the
 * scheduler, at which the time of running threads is booked. */
static void let_threads_fall_asleep(void)
{
    enum { NAP_NANOSECONDS = 5000000, MOST_NAPS = 60 };
    for (int naps = 0; naps < MOST_NAPS; naps++) {
        double before = seconds_on(CLOCK_PROCESS_CPUTIME_ID);
        nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
        if (seconds_on(CLOCK_PROCESS_CPUTIME_ID) - before < 0.1e-9 * NAP_NANOSECONDS)
            return;
    }
}

static bool has_own_threads(const contender *who)
{
    return who && who->peer && who->peer->own_threads;
}

/* Says who runs next; NULL stands for the harness's own work, which uses OpenMP's threads. Pith has a pool
 * too, so on a CPU every contender begins with the cores idle. */
static void hand_over(benchmark *b, const contender *who)
{
    const bool share_cores = who && b->latest && !pith_device_describe(b->device)->is_gpu;
    if (who != b->latest && (share_cores || has_own_threads(who) || has_own_threads(b->latest)))
        let_threads_fall_asleep();
    b->latest = who;
}

/* ---- Samples ---- */

static outcome outcome_of_peer(const char *error)
{
    return error ? FAILURE("%s", error) : DONE;
}

static pith_status run_pith(const benchmark *b, int repetitions)
{
    for (int k = 0; k < repetitions; k++)
        PITH_TRY(b->run(b->context));
    return pith_queue_fence(pith_device_queue(b->device));
}

static outcome run_peer(contender *who, int repetitions, double *own_seconds)
{
    for (int k = 0; k < repetitions; k++) {
        PITH_TRY(outcome_of_peer(who->routine->run(&who->task)));
        *own_seconds += who->task.own_seconds;
    }
    return who->peer->wait ? outcome_of_peer(who->peer->wait()) : DONE;
}

/* Gives the seconds per repetition. */
static outcome time_batch(benchmark *b, contender *who, int repetitions, double *seconds)
{
    hand_over(b, who);
    double own_seconds = 0;
    const double start = clock_seconds();
    PITH_TRY(who->peer ? run_peer(who, repetitions, &own_seconds) : outcome_of(run_pith(b, repetitions)));
    *seconds = (own_seconds > 0 ? own_seconds : clock_seconds() - start) / repetitions;
    return DONE;
}

static outcome reset(benchmark *b, bool with_poison)
{
    hand_over(b, NULL);
    return outcome_of(b->reset(b->context, with_poison));
}

static outcome warm_up(benchmark *b, contender *who)
{
    timing *seconds = &who->result.seconds;
    pith_device_usage before, after;
    PITH_TRY(outcome_of(pith_device_get_usage(b->device, &before)));
    if (who->peer && who->routine->prepare)
        PITH_TRY(outcome_of_peer(who->routine->prepare(&who->task)));
    if (!who->peer && b->prepare)
        PITH_TRY(outcome_of(b->prepare(b->context)));
    PITH_TRY(time_batch(b, who, 1, &seconds->warm_up));
    PITH_TRY(outcome_of(pith_device_get_usage(b->device, &after)));
    seconds->compile = after.compile_seconds - before.compile_seconds;
    memset(seconds->phases, 0, sizeof seconds->phases);
    return DONE;
}

/* Samples are taken until `seconds` have passed, within bounds on their number. */
typedef struct schedule {
    int batch, fewest, most;
    double seconds;
    bool resets; /* before each */
} schedule;

static outcome take_samples(benchmark *b, contender *who, schedule s)
{
    hand_over(b, who);
    const double deadline = clock_seconds() + s.seconds;
    for (int k = 0; k < s.most && (k < s.fewest || clock_seconds() < deadline); k++) {
        if (s.resets)
            PITH_TRY(reset(b, false));
        PITH_TRY(time_batch(b, who, s.batch, &who->samples[who->count++]));
    }
    return DONE;
}

/* One repetition on poisoned outputs, which no earlier one can then answer for. */
static outcome make_answer(benchmark *b, contender *who)
{
    PITH_TRY(reset(b, true));
    PITH_TRY(time_batch(b, who, 1, &who->single));
    return who->task.deliver ? outcome_of_peer(who->task.deliver(&who->task)) : DONE;
}

static int compare_doubles(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

static void summarize(contender *who, int batch)
{
    timing *seconds = &who->result.seconds;
    qsort(who->samples, (size_t)who->count, sizeof *who->samples, compare_doubles);
    seconds->repetitions = who->count * batch;
    seconds->min = who->samples[0];
    seconds->median = (who->samples[(who->count - 1) / 2] + who->samples[who->count / 2]) / 2;
    seconds->max = who->samples[who->count - 1];
}

/* ---- Alone ---- */

outcome time_alone(benchmark *b, contender *who, int repetitions)
{
    const int fewest = repetitions ? repetitions : FEWEST_REPETITIONS;
    const int most = repetitions ? repetitions : MOST_REPETITIONS;
    PITH_TRY(ALLOCATE(who->samples, most));
    PITH_TRY(warm_up(b, who));
    PITH_TRY(take_samples(b, who, (schedule){1, fewest - 1, most - 1, budget_seconds, .resets = true}));
    PITH_TRY(make_answer(b, who));
    who->samples[who->count++] = who->single;
    summarize(who, 1);
    return DONE;
}

/* ---- In turns ---- */

static outcome answer_and_check(benchmark *b, contender *who)
{
    PITH_TRY(ALLOCATE(who->samples, (pith_index)ROUNDS * SAMPLES_PER_TURN));
    PITH_TRY(reset(b, false));
    PITH_TRY(warm_up(b, who));
    PITH_TRY(make_answer(b, who));
    hand_over(b, NULL);
    return b->check(b->context);
}

void qualify(benchmark *b, contender *who)
{
    judge(&who->result, answer_and_check(b, who));
}

/* A turn opens with a batch that wakes the threads and fills the caches. That is dropped, unless it is so
 * long as to be the whole turn. */
static outcome take_turn(benchmark *b, contender *who, schedule turn)
{
    const int first = who->count;
    PITH_TRY(take_samples(b, who, turn));
    if (who->count > first + 1)
        who->samples[first] = who->samples[--who->count];
    summarize(who, turn.batch);
    return DONE;
}

/* All get the batch of the fastest, so that all wait equally often. */
int time_in_turns(benchmark *b, contender *all, int count, double seconds)
{
    double fastest = batch_seconds;
    for (const contender *who = all; who < all + count; who++)
        if (who->result.verdict == VERDICT_PASS)
            fastest = fmin(fastest, who->single);
    const int batch = b->spoils_input ? 1 : (int)fmin(batch_seconds / fastest, LONGEST_BATCH);
    const schedule turn = {batch, 1, SAMPLES_PER_TURN, seconds / ROUNDS, b->spoils_input};
    for (int round = 0; round < ROUNDS; round++)
        for (contender *who = all; who < all + count; who++)
            if (who->result.verdict == VERDICT_PASS)
                judge(&who->result, take_turn(b, who, turn));
    hand_over(b, NULL);
    return batch;
}
