#include "harness/trial_group.h"

#include "support/clock.h"
#include "harness/inputs.h"
#include "harness/memory.h"

static void release_outputs(problem *p)
{
    FOR_ARRAYS(k, p, OUTPUT)
        pith_view_release(p->arrays[k].after.view);
}

static outcome give_own_outputs(problem *p, pith_device *device)
{
    FOR_ARRAYS(k, p, OUTPUT)
        p->arrays[k].after = (host_copy){0};
    outcome status = require_room(p, device);
    if (!status)
        status = allocate_outputs(p);
    if (status)
        release_outputs(p);
    return status;
}

bool batch_run(batch *b, const problem *p, pith_device *device, int repetitions)
{
    if (b->count == MAX_VERIFIED)
        return false;
    problem *twin = &b->problems[b->count];
    *twin = *p;
    if (b->count && give_own_outputs(twin, device))
        return false;
    b->results[b->count++] = run_trial(twin, device, (trial_options){repetitions, .unchecked = true});
    return true;
}

void batch_verify(batch *b)
{
    const problem *problems[MAX_VERIFIED] = {0};
    result *results[MAX_VERIFIED] = {0};
    phrase faults[MAX_VERIFIED];
    int count = 0;
    for (int k = 0; k < b->count; k++) {
        if (b->results[k].verdict == VERDICT_UNCHECKED) {
            problems[count] = &b->problems[k];
            results[count++] = &b->results[k];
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

void batch_clear(batch *b)
{
    for (int k = 1; k < b->count; k++)
        release_outputs(&b->problems[k]);
    b->count = 0;
}
