#include "driver/benchmark_run.h"

#include "harness/result_json.h"
#include "support/clock.h"

#include <time.h>

enum { ROUNDS = 5, SAMPLES_PER_TURN = 200, LONGEST_BATCH = 2000 };

/* Short repetitions are timed in batches of about this length, with one wait at the end. */
static const double batch_seconds = 2e-3;

typedef struct contender {
    const loaded_peer *loaded; /* NULL for Pith */
    const routine *routine;
    task task;
    result result;
    json_t *entry;
    double single; /* seconds for one repetition and its wait */
    double samples[ROUNDS * SAMPLES_PER_TURN];
    int count;
} contender;

typedef struct race {
    const arena *arena;
    const contest *contest;
    contender *contenders;
    int count, batch;
    const contender *latest; /* to have run */
} race;

/* ---- One contender ---- */

static outcome outcome_of_peer(const char *error)
{
    return error ? FAILURE("%s", error) : DONE;
}

static outcome run_pith(const race *r, int repetitions)
{
    pith_status status = PITH_OK;
    for (int k = 0; k < repetitions && !status; k++)
        status = r->contest->run(r->contest->context);
    return outcome_of(status ? status : pith_queue_fence(pith_device_queue(r->arena->device)));
}

static outcome run_peer(contender *who, int repetitions, double *own_seconds)
{
    const char *error = NULL;
    for (int k = 0; k < repetitions && !error; k++) {
        error = who->routine->run(&who->task);
        *own_seconds += who->task.own_seconds;
    }
    const peer *p = who->loaded->peer;
    return outcome_of_peer(error || !p->wait ? error : p->wait());
}

static double process_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Idle threads spin for a while, and would take cores from another pool. A nap outlasts a tick of the
 * scheduler, at which the time of running threads is booked. */
static void let_threads_fall_asleep(void)
{
    enum { NAP_NANOSECONDS = 5000000, MOST_NAPS = 60 };
    for (int naps = 0; naps < MOST_NAPS; naps++) {
        double before = process_seconds();
        nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
        if (process_seconds() - before < 0.1e-9 * NAP_NANOSECONDS)
            return;
    }
}

static bool has_own_threads(const contender *who)
{
    return who && who->loaded && who->loaded->peer->own_threads;
}

/* Says who runs next; NULL stands for the driver's own work, which uses OpenMP's threads. */
static void hand_over(race *r, const contender *who)
{
    if (who != r->latest && (has_own_threads(who) || has_own_threads(r->latest)))
        let_threads_fall_asleep();
    r->latest = who;
}

static outcome reset(race *r, bool with_poison)
{
    hand_over(r, NULL);
    return outcome_of(r->contest->reset(r->contest->context, with_poison));
}

/* Gives the seconds per repetition. */
static outcome time_batch(race *r, contender *who, int repetitions, double *seconds)
{
    hand_over(r, who);
    double start = clock_seconds(), own_seconds = 0;
    outcome status = who->loaded ? run_peer(who, repetitions, &own_seconds) : run_pith(r, repetitions);
    *seconds = (own_seconds > 0 ? own_seconds : clock_seconds() - start) / repetitions;
    return status;
}

static double compile_seconds(const race *r)
{
    pith_device_usage usage = {0};
    return pith_device_get_usage(r->arena->device, &usage) ? 0 : usage.compile_seconds;
}

/* Prepares and warms up, and then judges a second repetition. */
static outcome qualify(race *r, contender *who)
{
    outcome status = reset(r, false);
    if (!status && who->routine && who->routine->prepare)
        status = outcome_of_peer(who->routine->prepare(&who->task));
    const double compiled = compile_seconds(r);
    if (!status)
        status = time_batch(r, who, 1, &who->result.seconds.warm_up);
    who->result.seconds.compile = compile_seconds(r) - compiled;
    if (!status)
        status = reset(r, true);
    if (!status)
        status = time_batch(r, who, 1, &who->single);
    if (!status && who->task.deliver)
        status = outcome_of_peer(who->task.deliver(&who->task));
    hand_over(r, NULL);
    return status ? status : r->contest->check(r->contest->context);
}

/* A turn opens with a batch that wakes the threads and fills the caches. That is dropped, unless it is so
 * long as to be the whole turn. */
static outcome take_turn(race *r, contender *who)
{
    hand_over(r, who);
    const double end = clock_seconds() + r->arena->seconds / ROUNDS;
    for (int k = 0; k < SAMPLES_PER_TURN; k++) {
        if ((r->contest->spoils_input && reset(r, false)) ||
            time_batch(r, who, r->batch, &who->samples[who->count]))
            return FAILED;
        bool over = clock_seconds() >= end;
        who->count += k > 0 || over;
        if (over)
            break;
    }
    return DONE;
}

/* ---- All of them ---- */

static const routine *routine_for(const peer *p, const contest *c)
{
    for (const routine *found = p->routines; found->name; found++)
        if (!strcmp(found->name, c->problem->workload->name) &&
            (!found->variant || !strcmp(found->variant, c->task.variant)))
            return found;
    return NULL;
}

static void enter_contenders(race *r)
{
    r->count = 1;
    for (int k = 0; k < r->arena->roster.count; k++) {
        contender *who = &r->contenders[r->count];
        who->loaded = &r->arena->roster.peers[k];
        who->routine = routine_for(who->loaded->peer, r->contest);
        who->task = r->contest->task;
        r->count += who->routine != NULL;
    }
}

static void judge(contender *who, outcome status)
{
    who->result.verdict = status ? VERDICT_FAIL : VERDICT_PASS;
    if (status)
        append(&who->result.reason, "%s", last_cause());
}

/* All get the batch of the fastest, so that all wait equally often. */
static void qualify_all(race *r)
{
    const pith_device_info *device = pith_device_describe(r->arena->device);
    double fastest = batch_seconds;
    for (contender *who = r->contenders; who < r->contenders + r->count; who++) {
        judge(who, qualify(r, who));
        if (who->result.verdict == VERDICT_FAIL)
            continue;
        fastest = fmin(fastest, who->single);
        /* The scalar outputs are recorded now, before the next contender overwrites them. */
        who->entry = result_json(r->contest->problem, device, &(result){VERDICT_PASS, .has_outputs = true});
    }
    r->batch = r->contest->spoils_input ? 1 : (int)fmin(batch_seconds / fastest, LONGEST_BATCH);
}

static json_t *entry_of(const race *r, contender *who)
{
    const contest *c = r->contest;
    if (who->result.verdict == VERDICT_PASS) {
        summarize_samples(who->samples, who->count, &who->result.seconds);
        who->result.seconds.repetitions *= r->batch;
    }
    json_t *entry = result_json(c->problem, pith_device_describe(r->arena->device), &who->result);
    json_t *more = json_pack("{ss so* sI sI si sO*}", "implementation",
                             who->loaded ? who->loaded->implementation : "pith", "implementation_version",
                             who->loaded ? text_json(who->loaded->setup.version) : NULL, "bytes",
                             (json_int_t)c->cost.bytes, "operations", (json_int_t)c->cost.operations, "batch",
                             r->batch, "outputs", json_object_get(who->entry, "outputs"));
    if (json_object_update_new(entry, more)) {
        json_decref(entry);
        return NULL;
    }
    return entry;
}

outcome hold_contest(arena *a, const contest *c)
{
    race r = {a, c, .contenders = calloc(MAX_PEERS + 1, sizeof(contender))};
    if (!r.contenders)
        return FAILURE("out of memory");
    enter_contenders(&r);
    qualify_all(&r);
    for (int round = 0; round < ROUNDS; round++)
        for (contender *who = r.contenders; who < r.contenders + r.count; who++)
            if (who->result.verdict == VERDICT_PASS)
                judge(who, take_turn(&r, who));
    hand_over(&r, NULL);

    outcome status = DONE;
    for (contender *who = r.contenders; who < r.contenders + r.count; who++) {
        if (json_array_append_new(a->results, entry_of(&r, who)))
            status = FAILURE("out of memory");
        json_decref(who->entry);
        if (who->routine && who->routine->release)
            who->routine->release(&who->task);
    }
    free(r.contenders);
    return status;
}
