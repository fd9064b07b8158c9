#include "driver/benchmark_run.h"

#include "driver/task.h"
#include "harness/inputs.h"
#include "harness/memory.h"
#include "harness/result_json.h"
#include "harness/trial.h"

void benchmark_run_drop(benchmark_run *run)
{
    peer_registry_drop(&run->registry);
    json_decref(run->results);
    pith_device_close(run->device);
}

/* Pith comes first. */
typedef struct contenders {
    contender all[MAX_PEERS + 1];
    json_t *members[MAX_PEERS + 1]; /* what each adds to its result */
    int count;
} contenders;

static void contenders_drop(contenders *c)
{
    for (int k = 0; k < c->count; k++) {
        contender_drop(&c->all[k]);
        json_decref(c->members[k]);
    }
}

static const routine *routine_for(const peer *p, const char *name, const char *variant)
{
    for (const routine *found = p->routines; found->name; found++)
        if (!strcmp(found->name, name) && (!found->variant || !strcmp(found->variant, variant)))
            return found;
    return NULL;
}

static void enter_peers(contenders *c, const peer_registry *registry, const char *name, const task *t)
{
    for (const loaded_peer *p = registry->peers; p < registry->peers + registry->count; p++) {
        const routine *found = routine_for(p->peer, name, t->variant);
        if (!found)
            continue;
        c->all[c->count] = (contender){p->peer, found, .task = *t};
        c->members[c->count++] = json_pack("{ss so}", "implementation", p->implementation,
                                           "implementation_version", text_json(p->setup.version));
    }
}

outcome run_case(benchmark_run *run, const problem *p, cost work, benchmark b, const task *for_peers)
{
    PITH_SCOPED(contenders) c = {.members = {json_object()}, .count = 1};
    enter_peers(&c, &run->registry, p->workload->name, for_peers);
    for (int k = 0; k < c.count; k++) {
        qualify(&b, &c.all[k]);
        if (c.all[k].result.verdict == VERDICT_PASS)
            PITH_TRY(outcome_of_json(json_object_set_new(c.members[k], "outputs", outputs_json(p))));
    }
    const int batch = time_in_turns(&b, c.all, c.count, run->seconds);
    for (int k = 0; k < c.count; k++) {
        json_t *entry = result_json(p, pith_device_describe(run->device), &c.all[k].result);
        entry = merged_json(entry, PITH_KEEP(c.members[k]));
        entry = merged_json(entry, json_pack("{sI sI si}", "bytes", (json_int_t)work.bytes, "operations",
                                             (json_int_t)work.operations, "batch", batch));
        PITH_TRY(outcome_of_json(json_array_append_new(run->results, entry)));
    }
    return DONE;
}

static outcome run_problem(benchmark_run *run, problem *p, bool spoils_input)
{
    PITH_TRY(require_room(p, run->device));
    PITH_TRY(problem_fill(p));
    timing unused = {0};
    PITH_SCOPED(trial) t = {0};
    benchmark b;
    PITH_TRY(outcome_of(trial_open(&t, p, run->device, &unused, &b)));
    b.spoils_input = spoils_input;
    task for_peers = task_of(p);
    FOR_ARRAYS(k, p, IN_OUT)
        task_add_view(&for_peers, p->arrays[k].spec->name, t.views[k]);
    return run_case(run, p, p->workload->cost(p), b, &for_peers);
}

outcome run_workload(benchmark_run *run, problem *p)
{
    return run_problem(run, p, false);
}

outcome run_spoiling_workload(benchmark_run *run, problem *p)
{
    return run_problem(run, p, true);
}
