#include "harness/trial_group.h"

#include "harness/inputs.h"
#include "harness/memory.h"
#include "support/clock.h"

static void release_outputs(problem *p)
{
    FOR_ARRAYS(k, p, OUTPUT)
        pith_view_release(p->arrays[k].after.view);
}

static bool give_own_outputs(problem *p, pith_device *device)
{
    FOR_ARRAYS(k, p, OUTPUT)
        p->arrays[k].after = (host_copy){0};
    if (!require_room(p, device) && !allocate_outputs(p))
        return true;
    release_outputs(p);
    return false;
}

bool trial_group_run(trial_group *g, const problem *p, pith_device *device, int repetitions)
{
    if (g->count == MAX_VERIFIED)
        return false;
    problem *twin = &g->problems[g->count];
    *twin = *p;
    if (g->count && !give_own_outputs(twin, device))
        return false;
    g->results[g->count++] = run_trial(twin, device, (trial_options){repetitions, .unchecked = true});
    return true;
}

void trial_group_verify(trial_group *g)
{
    const problem *problems[MAX_VERIFIED] = {0};
    result *results[MAX_VERIFIED] = {0};
    phrase faults[MAX_VERIFIED];
    int count = 0;
    for (int k = 0; k < g->count; k++) {
        if (g->results[k].verdict == VERDICT_UNCHECKED) {
            problems[count] = &g->problems[k];
            results[count++] = &g->results[k];
        }
    }
    double start = clock_seconds();
    verify_together(problems, count, faults);
    double seconds = clock_seconds() - start;
    for (int k = 0; k < count; k++) {
        results[k]->verdict = VERDICT_PASS;
        results[k]->seconds.verify = seconds / count;
        if (*faults[k].text)
            *results[k] = (result){.verdict = VERDICT_FAIL, .reason = faults[k], .has_outputs = true};
    }
}

void trial_group_clear(trial_group *g)
{
    for (int k = 1; k < g->count; k++)
        release_outputs(&g->problems[k]);
    g->count = 0;
}
