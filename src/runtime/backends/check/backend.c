/* The check back end: a CPU that behaves as badly as a GPU may, and says what a kernel did wrong. */
#include "runtime/backends/host/backend.h"

#include "runtime/backends/check/fibers.h"
#include "runtime/backends/check/poison.h"
#include "runtime/backends/check/race.h"
#include "runtime/backends/check/watch.h"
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
    SCRATCH_BYTES = 30 << 10,  /* what the smallest OpenCL device leaves */
    FINE_SCRAMBLING = 1 << 26, /* above this many indices, only whole blocks change places */
};

typedef struct {
    pith_mutex lock; /* one operation at a time, or the watch would blame a kernel for another's writes */
    pith_fibers *fibers;
    pith_race race;
} checker;

static pith_status open_check(pith_device *device, int index, const pith_device_options *options)
{
    (void)index, (void)options;
    checker *state = calloc(1, sizeof *state);
    pith_fibers *fibers = state ? pith_fibers_create() : NULL;
    if (!fibers) {
        free(state);
        return pith_out_of_memory();
    }
    state->fibers = fibers;
    device->state = state;
    pith_host_describe(device);
    snprintf(device->target, sizeof device->target, "baseline");
    device->info.compute_units = 1;
    device->info.max_team_size = PITH_MAX_FIBERS;
    device->info.max_vector_length = MAX_LANES;
    device->info.scratch_bytes = SCRATCH_BYTES;
    device->automatic_team = AUTOMATIC_TEAM;
    return PITH_OK;
}

static void close_check(pith_device *device)
{
    checker *state = device->state;
    pith_fibers_destroy(state->fibers);
    free(state->race.copies);
    free(state);
}

/* ---- Memory ---- */

static pith_status allocate(pith_memory *memory)
{
    const pith_index bytes = memory->bytes + 2 * (pith_index)PITH_GUARD_BYTES;
    if (posix_memalign(&memory->handle, PITH_ALIGNMENT, (size_t)bytes) != 0)
        return pith_out_of_memory();
    pith_poison(memory->handle, bytes, PITH_POISON);
    memory->base = (char *)memory->handle + PITH_GUARD_BYTES;
    return PITH_OK;
}

static void release(pith_memory *memory)
{
    free(memory->handle);
}

static pith_status zero(pith_queue *queue, const pith_memory *memory)
{
    (void)queue;
    memset(memory->base, 0, (size_t)memory->bytes);
    return PITH_OK;
}

static pith_status transfer(pith_queue *queue, pith_address to, pith_address from, pith_index bytes)
{
    checker *state = queue->device->state;
    pith_lock(&state->lock);
    memcpy(pith_pointer(to), pith_pointer(from), (size_t)bytes);
    pith_unlock(&state->lock);
    return PITH_OK;
}

/* ---- Ranges ---- */

/* Runs indices [first, first + count) of a box, counted row by row, one at a time in a scrambled order. */
static void scramble(pith_run *run, const pith_work_ *box, pith_index first, pith_index count)
{
    const pith_index columns = box->end[2] - box->begin[2], rows = box->end[1] - box->begin[1];
    const pith_index step = pith_scrambling_step(count);
    checker *state = run->runner.supervisor;
    pith_work_ one = *box;
    one.opens = one.closes = false;
    for (pith_index done = 0, turn = step % count; done < count; ++done, turn = (turn + step) % count) {
        const pith_index index = first + turn;
        const pith_index at[3] = {index / columns / rows, index / columns % rows, index % columns};
        for (int d = 0; d < 3; ++d) {
            one.begin[d] = box->begin[d] + at[d];
            one.end[d] = one.begin[d] + 1;
        }
        one.lane = box->lane + at[0] * box->lane_step[0] + at[1] * box->lane_step[1] + at[2];
        run->loop(&one);
        pith_race_count(run->launch, &state->race);
    }
}

static void supervise_range(pith_run *run, pith_work_ *work)
{
    const pith_index columns = work->end[2] - work->begin[2];
    const pith_index count = (work->end[0] - work->begin[0]) * (work->end[1] - work->begin[1]) * columns;
    if (work->last || count == 0 || run->launch->domain.count > FINE_SCRAMBLING) {
        run->loop(work);
    } else if (run->value_bytes == 0) {
        scramble(run, work, 0, count);
    } else {
        /* The fixed order leaves free only terms in different lanes. */
        pith_work_ nothing = *work;
        nothing.end[2] = nothing.begin[2];
        nothing.closes = false;
        run->loop(&nothing);
        for (pith_index first = 0, length; first < count; first += length) {
            length = pith_smaller(columns - first % columns, PITH_CHUNK_LANES_);
            scramble(run, work, first, length);
        }
        nothing.opens = false;
        nothing.closes = work->closes;
        run->loop(&nothing);
    }
}

/* ---- Teams ---- */

static pith_index piece_bytes(const pith_launch *launch, int k)
{
    return pith_scratch_count(launch, k) * launch->kernel->parameters[k].size;
}

/* Moves the pieces of scratch apart, so that each has its own guard zones. */
static void guard_scratch(pith_launch *launch)
{
    launch->scratch_bytes = 0;
    for (int k = 0; k < launch->kernel->parameter_count; ++k) {
        if (launch->kernel->parameters[k].role == PITH_ROLE_SCRATCH_) {
            launch->scratch_offset[k] = pith_align(launch->scratch_bytes, PITH_ALIGNMENT) + PITH_GUARD_BYTES;
            launch->scratch_bytes = launch->scratch_offset[k] + piece_bytes(launch, k) + PITH_GUARD_BYTES;
        }
    }
}

/* Scrambled pieces are single teams. */
static void supervise_team(pith_run *run, pith_work_ *work)
{
    const pith_launch *launch = run->launch;
    const checker *state = run->runner.supervisor;
    work->team_size = launch->domain.team_size;
    work->vector_length = launch->domain.vector_length;
    for (int k = 0; k < launch->kernel->parameter_count; ++k) {
        if (launch->kernel->parameters[k].role != PITH_ROLE_SCRATCH_)
            continue;
        char *piece = work->scratch + launch->scratch_offset[k];
        pith_poison(piece, piece_bytes(launch, k), PITH_POISON);
        pith_guard(piece, piece_bytes(launch, k), launch->kernel->parameters[k].scalar);
    }
    if (!pith_fibers_run(state->fibers, run->loop, work))
        pith_run_fail("in team %ld, not every member reached the same barrier, reduction, scan or broadcast",
                      work->begin[2]);
    for (int k = 0; k < launch->kernel->parameter_count; ++k) {
        if (launch->kernel->parameters[k].role != PITH_ROLE_SCRATCH_)
            continue;
        const char *piece = work->scratch + launch->scratch_offset[k];
        if (!pith_guards_hold(piece, piece_bytes(launch, k), launch->kernel->parameters[k].scalar))
            pith_run_fail("team %ld wrote outside the scratch '%s'", work->begin[2],
                          launch->kernel->parameters[k].name);
    }
}

static pith_status launch_checked(pith_queue *queue, const pith_launch *launch)
{
    checker *state = queue->device->state;
    const bool league = launch->kernel->pattern == PITH_PATTERN_TEAM_;
    const pith_runner runner = {1, PITH_LOOP_CHECKED_, league ? supervise_team : supervise_range, state};
    pith_launch guarded = *launch;
    guard_scratch(&guarded);

    pith_watch watch;
    pith_lock(&state->lock);
    pith_watch_begin(launch, &watch);
    pith_status ran = league ? pith_fibers_reserve(state->fibers, pith_stack_for(launch->kernel)) : PITH_OK;
    if (!ran)
        ran = pith_race_begin(launch, &state->race);
    if (!ran)
        ran = pith_run_launch(queue->device, &runner, &guarded);
    if (!ran)
        ran = pith_race_end(launch, &state->race);
    const pith_status watched = pith_watch_end(launch, &watch);
    pith_unlock(&state->lock);
    return watched ? watched : ran;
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
