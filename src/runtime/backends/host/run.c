#include "runtime/backends/host/run.h"

#include "runtime/backends/host/work_space.h"
#include "runtime/core/integers.h"
#include "runtime/core/status.h"
#include "runtime/core/types.h"

#include <stdarg.h>
#include <stdio.h>

/* ---- Failures inside a kernel ---- */

static _Thread_local pith_run *running;

void pith_run_fail(const char *format, ...)
{
    /* The host may call a kernel's helper by itself, and then there is no launch to fail. */
    if (!running || atomic_exchange(&running->failed, true))
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(running->failure, sizeof running->failure, format, arguments);
    va_end(arguments);
}

void pith_assertion_failed_(const char *site)
{
    pith_run_fail("%s", site);
}

/* ---- Work space ---- */

pith_status pith_run_reserve(pith_run *run, pith_index shared_values)
{
    const pith_index shared = pith_align(shared_values * run->value_bytes, PITH_ALIGNMENT);
    run->personal_bytes =
        pith_align((PITH_CHUNK_LANES_ + 2 * PITH_PENDING_VALUES) * run->value_bytes, PITH_ALIGNMENT) +
        pith_align(run->launch->scratch_bytes, PITH_ALIGNMENT);
    run->shared = pith_work_space(run->device, PITH_SLOT_WORK_SPACE,
                                  shared + run->runner.threads * run->personal_bytes);
    if (!run->shared)
        return pith_out_of_memory();
    run->personal = run->shared + shared;
    return PITH_OK;
}

pith_work_ pith_begin_work(pith_run *run, int thread)
{
    running = run;
    if (run->launch->kernel->scatters)
        pith_begin_scattering(&run->scatter, thread);
    if (!run->personal) /* in a chain, only a reduction has any */
        return (pith_work_){.arguments = run->arguments};
    char *own = run->personal + thread * run->personal_bytes;
    return (pith_work_){
        .arguments = run->copies.memory ? pith_own_copies(&run->copies, run->launch, run->arguments, thread)
                                        : run->arguments,
        .has_copies = run->copies.memory != NULL,
        .fetches = run->streams.is_long,
        .end = {1, 1, 0},
        .lanes = own,
        .value = own + PITH_CHUNK_LANES_ * run->value_bytes,
        .scratch = own + run->personal_bytes - pith_align(run->launch->scratch_bytes, PITH_ALIGNMENT),
        .league_size = run->launch->domain.count};
}

void pith_end_work(const pith_run *run)
{
    pith_finish_streams(&run->streams);
    if (run->launch->kernel->scatters)
        pith_end_scattering();
    running = NULL;
}

/* ---- A whole launch ---- */

static pith_argument_ unpack(const pith_launch *launch, int k)
{
    const pith_view *view = pith_view_argument(launch, k);
    if (view)
        return (pith_argument_){.data = view->bytes > 0 ? pith_pointer(pith_view_origin(view))
                                                        : view->address.memory->base,
                                .axes = view->axes};
    if (launch->kernel->parameters[k].role == PITH_ROLE_SCRATCH_)
        return (pith_argument_){.offset = launch->scratch_offset[k]};
    return (pith_argument_){.data = launch->arguments[k]};
}

static pith_status run_pattern(void *context)
{
    pith_run *run = context;
    const pith_kernel_ *kernel = run->launch->kernel;
    PITH_TRY(kernel->value_size == 0                 ? pith_run_for(run)
             : kernel->pattern == PITH_PATTERN_SCAN_ ? pith_run_scan(run)
                                                     : pith_run_reduce(run));
    if (run->copies.memory)
        pith_deliver_copies(&run->copies, run->launch);
    if (kernel->scatters)
        pith_finish_scatter(&run->scatter);
    if (run->failed)
        return pith_fail(PITH_ERROR_KERNEL, "%s: %s", kernel->name, run->failure);
    if (kernel->value_size > 0 && !run->launch->domain.distributed) {
        kernel->finish(run->shared);
        pith_deliver_results(run->launch, run->shared);
    }
    return PITH_OK;
}

void pith_start_run(pith_run *run, pith_device *device, const pith_runner *runner, const pith_launch *launch)
{
    const pith_kernel_ *kernel = launch->kernel;
    run->launch = launch;
    run->device = device;
    run->runner = *runner;
    run->loop = kernel->loops[runner->loop];
    run->value_bytes = kernel->value_size;
    run->conclude = NULL;
    run->shares = 0;
    atomic_init(&run->failed, false);
    for (int k = 0; k < kernel->parameter_count; ++k)
        run->arguments[k] = unpack(launch, k);
}

pith_status pith_run_launch(pith_device *device, const pith_runner *runner, const pith_launch *launch)
{
    const pith_kernel_ *kernel = launch->kernel;
    pith_run run;
    pith_start_run(&run, device, runner, launch);
    run.copies = runner->supervise ? (pith_copies){0} : pith_plan_copies(device, launch, runner->threads);
    if (kernel->scatters)
        PITH_TRY(pith_plan_scatter(device, launch, runner->threads, runner->loop, &run.scatter));
    pith_plan_streams(device, launch, run.arguments, &run.streams);
    return pith_with_stack(pith_stack_for(kernel), run_pattern, &run);
}
