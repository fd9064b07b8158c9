/* The check back end: a CPU that behaves as badly as a GPU may, and says what a kernel did wrong. */
#include "runtime/backends/host/backend.h"

#include "runtime/backends/check/fibers.h"
#include "runtime/backends/check/recorder.h"
#include "runtime/backends/host/run.h"
#include "runtime/core/integers.h"
#include "runtime/core/status.h"
#include "runtime/core/types.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    AUTOMATIC_TEAM = 5, /* not a power of two, and a divisor of few sizes */
    MAX_LANES = 4,
    SCRATCH_BYTES = 30 << 10, /* what the smallest OpenCL device leaves */
};

typedef struct {
    pith_mutex lock; /* for the fibers and the recorder */
    pith_fibers *fibers;
    pith_recorder *recorder;
} checker;

static void close_check(pith_device *device)
{
    checker *state = device->state;
    if (state->fibers)
        pith_fibers_destroy(state->fibers);
    free(state->recorder);
    free(state);
}

static pith_status open_check(pith_device *device, int index, const pith_device_options *options)
{
    (void)index, (void)options;
    checker *state = device->state = calloc(1, sizeof *state);
    if (!state)
        return pith_out_of_memory();
    state->fibers = pith_fibers_create();
    state->recorder = pith_recorder_create();
    if (!state->fibers || !state->recorder) {
        close_check(device);
        return pith_out_of_memory();
    }
    pith_host_describe(device);
    snprintf(device->target, sizeof device->target, "baseline");
    device->info.compute_units = 1;
    device->info.max_team_size = PITH_MAX_FIBERS;
    device->info.max_vector_length = MAX_LANES;
    device->info.scratch_bytes = SCRATCH_BYTES;
    device->automatic_team = AUTOMATIC_TEAM;
    return PITH_OK;
}

/* ---- Memory ---- */

/* Fills memory that no kernel should rely on with a word that, repeated, is a NaN in both real types. */
static void poison(char *first, pith_index bytes)
{
    for (char *at = first; at < first + bytes; ++at)
        *at = (char)(0xFFFBADA5U >> 8 * ((uintptr_t)at % 4));
}

static pith_status allocate(pith_memory *memory)
{
    if (posix_memalign(&memory->base, PITH_ALIGNMENT, (size_t)memory->bytes) != 0)
        return pith_out_of_memory();
    poison(memory->base, memory->bytes);
    return PITH_OK;
}

static void release(pith_memory *memory)
{
    free(memory->base);
}

static pith_status zero(pith_queue *queue, const pith_memory *memory)
{
    (void)queue;
    memset(memory->base, 0, (size_t)memory->bytes);
    return PITH_OK;
}

static pith_status transfer(pith_queue *queue, pith_address to, pith_address from, pith_index bytes)
{
    (void)queue;
    memcpy(pith_pointer(to), pith_pointer(from), (size_t)bytes);
    return PITH_OK;
}

/* ---- Launches ---- */

static void supervise_range(pith_run *run, pith_work_ *work)
{
    (void)run;
    pith_run_recorded(work);
}

/* Scrambled pieces are single teams. */
static void supervise_team(pith_run *run, pith_work_ *work)
{
    const pith_launch *launch = run->launch;
    const checker *state = run->runner.supervisor;
    work->team_size = launch->domain.team_size;
    work->vector_length = launch->domain.vector_length;
    poison(work->scratch, launch->scratch_bytes);
    pith_record_team(work);
    if (!pith_fibers_run(state->fibers, pith_run_recorded, work))
        pith_run_fail("in team %ld, not every member reached the same barrier, reduction, scan or broadcast",
                      work->begin[2]);
}

static pith_status run_recorded(pith_device *device, const pith_launch *launch)
{
    checker *state = device->state;
    const bool league = launch->kernel->pattern == PITH_PATTERN_TEAM_;
    PITH_TRY(pith_recorder_begin(state->recorder, launch));
    if (league)
        PITH_TRY(pith_fibers_reserve(state->fibers, pith_stack_for(launch->kernel)));
    return pith_run_launch(
        device, &(pith_runner){1, PITH_LOOP_CHECKED_, league ? supervise_team : supervise_range, state},
        launch);
}

static pith_status launch_checked(pith_queue *queue, const pith_launch *launch)
{
    checker *state = queue->device->state;
    pith_lock(&state->lock);
    const pith_status status = run_recorded(queue->device, launch);
    pith_recorder_end(state->recorder);
    pith_unlock(&state->lock);
    return status;
}

const pith_backend pith_check_backend = {
    .name = "check",
    .count = pith_host_count,
    .open = open_check,
    .close = close_check,
    .available_bytes = pith_host_available,
    .allocate = allocate,
    .release = release,
    .zero = zero,
    .transfer = transfer,
    .launch = launch_checked,
};
