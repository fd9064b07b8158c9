/* Contests and tasks from the harness's problems. */
#include "driver/benchmark_run.h"
#include "harness/inputs.h"
#include "harness/memory.h"
#include "harness/parameters.h"
#include "harness/trial.h"
#include "harness/verify.h"

#include <assert.h>

static void task_add(task *t, task_operand operand)
{
    assert(t->count < MAX_OPERANDS);
    t->operands[t->count++] = operand;
}

void task_add_number(task *t, const char *name, double number)
{
    task_add(t, (task_operand){name, .number = number});
}

void task_add_view(task *t, const char *name, const pith_view *view)
{
    void *data = NULL;
    if (pith_view_host_pointer(view, &data) && pith_view_cuda_pointer(view, &data))
        data = NULL;
    task_add(t, (task_operand){name, .data = data});
}

task task_of(const problem *p)
{
    task t = {.variant = variant_of(p)};
    for (int k = 0; p->workload->parameters[k].name; k++)
        task_add_number(&t, p->workload->parameters[k].name, p->values[k]);
    return t;
}

static pith_status run(void *context)
{
    trial *t = context;
    return t->problem->workload->run(t);
}

static pith_status reset(void *context, bool with_poison)
{
    return trial_reset(context, with_poison);
}

static outcome check(void *context)
{
    const trial *t = context;
    timing unused = {0};
    return outcome_of(trial_fetch(t, &unused)) ? FAILED : verify(t->problem);
}

static outcome hold(arena *a, problem *p, bool spoils_input)
{
    if (require_room(p, a->device) || problem_fill(p))
        return REFUSED;
    trial t;
    timing unused = {0};
    outcome status = outcome_of(trial_open(&t, p, a->device, &unused));
    if (!status && p->workload->prepare)
        status = outcome_of(p->workload->prepare(&t));
    if (!status) {
        contest c = {p, p->workload->cost(p), task_of(p), &t, run, reset, check, spoils_input};
        FOR_ARRAYS(k, p, IN_OUT)
            task_add_view(&c.task, p->arrays[k].spec->name, t.views[k]);
        status = hold_contest(a, &c);
    }
    trial_close(&t);
    return status;
}

outcome hold_workload(arena *a, problem *p)
{
    return hold(a, p, false);
}

outcome hold_spoiling_workload(arena *a, problem *p)
{
    return hold(a, p, true);
}
