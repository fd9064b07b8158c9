/* pith-mpi euler: the workload's own kernels, on a grid over all ranks. */
#include "euler.h"

#include "../matrix_input.h"
#include "support/claims.h"
#include "support/json_file.h"
#include "support/text.h"
#include "workloads/euler/step.h"

#include <limits.h>
#include <pith/mpi_grid.h>
#include <string.h>

static const option nx_option = {"nx", "N", .help = "cells along x; by default 1024"};
static const option ny_option = {"ny", "N", .help = "cells along y; by default as many"};
static const option steps_option = {"steps", "N", .help = "time steps; by default 100"};
static const option variant_option = {"variant", "NAME", .help = "sod, the default, or blast"};
static const option start_option = {"start", "FILE", .help = "the first state, as -o writes it"};
static const option state_option = {"output", "FILE", .help = "write the last state as .npy", .letter = 'o'};

static const char *const variants[] = {[SOD] = "sod", [BLAST] = "blast"};

typedef struct job {
    matrix_input in; /* for its device */
    flow flow;
    int steps;
    pith_mpi_exchange *exchanges[STAGES];
    pith_sequence *stages[STAGES];
    double time, seconds;
} job;

static void job_drop(job *j)
{
    for (int stage = 0; stage < STAGES; stage++) {
        pith_sequence_destroy(j->stages[stage]);
        pith_mpi_exchange_destroy(j->exchanges[stage]);
    }
    for (int k = 0; k < FIELDS; k++)
        pith_view_release(j->flow.fields[k]);
    pith_view_release(j->flow.clock);
    pith_view_release(j->flow.fastest);
    pith_mpi_grid_release(j->flow.grid);
    matrix_input_drop(&j->in);
}

static pith_policy clip(void *grid, pith_policy range, pith_index reach)
{
    return pith_mpi_grid_range(grid, range, reach);
}

static pith_status record_stage(job *j, int stage)
{
    PITH_TRY(pith_sequence_begin(j->in.queue));
    const pith_status called = flow_stage(j->in.queue, &j->flow, stage),
                      ended = pith_sequence_end(j->in.queue, &j->stages[stage]);
    return ended ? ended : called;
}

static pith_status set_up(job *j)
{
    flow *f = &j->flow;
    pith_device *device = j->in.device;
    pith_mpi_grid *grid;
    PITH_TRY(pith_mpi_grid_create(MPI_COMM_WORLD, PITH_SHAPE(f->ny, f->nx),
                                  &(pith_mpi_grid_options){.ghosts = {GHOSTS, GHOSTS}}, &grid));
    f->grid = grid;
    f->clip = clip;
    for (int k = 0; k < FIELDS; k++)
        PITH_TRY(pith_mpi_field_create(device, "the state", PITH_F64, EQUATIONS, grid, &f->fields[k]));
    PITH_TRY(comm_agree_status(pith_view_create(device, "clock", PITH_F64, PITH_SHAPE(CLOCK), &f->clock)));
    PITH_TRY(comm_agree_status(pith_view_create(device, "fastest", PITH_F64, PITH_SHAPE(1), &f->fastest)));
    for (int stage = 0; stage < STAGES; stage++) {
        PITH_TRY(pith_mpi_exchange_create(j->in.queue, grid, 1, &f->fields[stage], &j->exchanges[stage]));
        PITH_TRY(comm_agree_status(record_stage(j, stage)));
    }
    return comm_agree_status(flow_start(j->in.queue, f));
}

/* The search for the step's length overlaps the first exchange. A failure of the calls around it shows in
 * the next search, or in the fence. */
static pith_status take_steps(job *j)
{
    pith_queue *queue = j->in.queue;
    pith_mpi_partition *all = pith_mpi_grid_describe(j->flow.grid)->partition;
    pith_status replayed = PITH_OK;
    PITH_TRY(pith_mpi_fence(queue, all));
    const double start = MPI_Wtime();
    for (int step = 0; step < j->steps; step++)
        for (int stage = 0; stage < STAGES; stage++) {
            pith_mpi_exchange_begin(queue, j->exchanges[stage]);
            const pith_status found = stage == 0 ? flow_find_speed(queue, &j->flow) : PITH_OK;
            pith_mpi_exchange_end(j->exchanges[stage]);
            PITH_TRY(found);
            replayed = replayed ? replayed : pith_sequence_replay(queue, j->stages[stage]);
        }
    PITH_TRY(comm_agree_status(replayed));
    PITH_TRY(pith_mpi_fence(queue, all));
    j->seconds = MPI_Wtime() - start;
    return comm_agree_status(
        pith_view_read_part(j->flow.clock, PITH_SLICES(pith_at(TIME)), PITH_F64, 1, &j->time));
}

static json_t *report_of(const job *j)
{
    const pith_device_info *device = pith_device_describe(j->in.device);
    const int *ranks = pith_mpi_grid_describe(j->flow.grid)->options.ranks;
    /* clang-format off */
    return json_pack("{ss sI sI si ss so s{si si} so s{sf sf}}",
        "variant", variants[j->flow.problem],
        "nx", (json_int_t)j->flow.nx,
        "ny", (json_int_t)j->flow.ny,
        "steps", j->steps,
        "backend", device->name,
        "device", text_json(device->model),
        "ranks", "x", ranks[1], "y", ranks[0],
        "simulated_time", finite_json(j->time),
        "seconds", "all", j->seconds, "step", j->seconds / j->steps);
    /* clang-format on */
}

static outcome read_options(const arguments *given, job *j)
{
    int nx, ny;
    const char *variant = last_value(given, &variant_option);
    PITH_TRY(count_value(given, &nx_option, INT_MAX, &nx));
    PITH_TRY(count_value(given, &ny_option, INT_MAX, &ny));
    PITH_TRY(count_value(given, &steps_option, INT_MAX, &j->steps));
    j->flow.nx = nx ? nx : 1024;
    j->flow.ny = ny ? ny : j->flow.nx;
    j->steps = j->steps ? j->steps : 100;
    if (j->flow.nx < GHOSTS || j->flow.ny < GHOSTS)
        return REFUSAL("--nx and --ny must be at least %d", GHOSTS);
    return variant ? find_name("variant", variant, variants, 2, &j->flow.problem) : DONE;
}

static outcome run_euler(const arguments *given)
{
    PITH_SCOPED(job) j = {0};
    const char *start = last_value(given, &start_option), *end = last_value(given, &state_option);
    PITH_TRY(read_options(given, &j));
    if ((start && !strcmp(start, "-")) || (end && !strcmp(end, "-")))
        return REFUSAL("a state must be a file that all ranks see, not '-'");
    const bool refused = comm_is_root() && (claim_input(start) || claim_output("-o", end) ||
                                            claim_output("--json", last_value(given, &json_option)));
    PITH_TRY(comm_agree(refused ? REFUSED : DONE));
    PITH_TRY(open_matrix_input(given, &j.in));
    PITH_TRY(outcome_of_input(set_up(&j)));
    if (start)
        PITH_TRY(outcome_of_input(pith_mpi_field_read(j.in.queue, j.flow.grid, start, j.flow.fields[0])));
    PITH_TRY(outcome_of(take_steps(&j)));
    if (end)
        PITH_TRY(outcome_of(pith_mpi_field_write(j.in.queue, j.flow.grid, end, j.flow.fields[0])));
    return comm_is_root() ? deliver_report(given, report_of(&j)) : DONE;
}

const command euler_command = {
    .name = "mpi euler",
    .operands = "",
    .summary = "Simulates compressible flow on a grid that is spread over MPI ranks",
    .options = {&nx_option, &ny_option, &steps_option, &variant_option, &start_option, &state_option,
                &backend_option, &threads_option, &json_option},
    .examples = "  mpirun -n 4 pith-mpi euler --variant blast --nx 2048 --steps 1000 -o state.npy\n"
                "  mpirun -n 6 pith-mpi euler --variant blast --nx 2048 --start state.npy -o later.npy\n",
    .run = run_euler,
    .stands_alone = true,
};
