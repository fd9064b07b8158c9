/* Distance-1 colouring.
 *
 * Vertices are taken in the order of their indices, which suits meshes far better than a random order does:
 * two colours for a Laplacian, not five or more. But that order may leave no parallelism, as on a path. So it
 * gets a number of rounds that is ample for a mesh, and any vertices left after those are taken in a
 * scrambled order. */
#include "runtime/core/fenv.h"
#include "runtime/core/integers.h"
#include "runtime/core/status.h"
#include "sparse/build/entries.h"
#include "sparse/graph/color_kernels.h"

#include <math.h>
#include <pith/copy.h>
#include <pith/graph.h>

enum {
    BASE_ROUNDS = 4096,
    ROUNDS_PER_SIDE = 4,  /* of a square mesh with as many vertices */
    ROUNDS_PER_LOOK = 32, /* at the progress, which waits for the device */
    THREADS_PER_UNIT = 1024
};

typedef struct {
    pith_queue *queue;
    const pith_matrix_info *out, *in;
    pith_coloring state;
    pith_policy league;
    pith_view *colors, *waits, *counters, *lists[2];
} coloring;

/* A team takes one vertex at a time, and the next round waits for the slowest. */
static pith_status choose_league(coloring *job, const pith_matrix *graph, const pith_matrix *transpose)
{
    const pith_device_info *device = &job->queue->device->info;
    pith_matrix_structure out = {0}, in = {0};
    pith_status status = pith_measure_lengths(job->queue, graph, &out);
    if (!status)
        status = pith_measure_lengths(job->queue, transpose, &in);
    const pith_index degree = pith_larger(out.longest_row, in.longest_row);
    const int members = degree <= 32 || !device->is_gpu ? 8 : degree <= 2048 ? 32 : 256;
    const pith_index teams =
        (pith_index)device->compute_units * (device->is_gpu ? THREADS_PER_UNIT / members : 1);
    job->league = pith_league(pith_smaller(teams, job->out->rows / 64 + 1), members);
    return status;
}

static pith_status start_order(coloring *job, bool scrambled)
{
    pith_view lengths = pith_view_window(job->counters, 0, PITH_I32, PITH_LIST_COUNTERS + !scrambled);
    job->state.scrambled = scrambled;
    const pith_status status = pith_fill(job->queue, &lengths, PITH_I32, &(int32_t){0});
    return status ? status
                  : pith_count_waits(job->queue, job->league, job->state, job->out->offsets,
                                     job->out->columns, job->in->offsets, job->in->columns, job->colors,
                                     job->waits, job->counters, job->lists[job->state.round % 2]);
}

/* Rounds after the last vertex has its colour do nothing. */
static pith_status run_rounds(coloring *job, pith_index limit, bool *finished)
{
    pith_status status = PITH_OK;
    for (pith_index done = 1; done <= limit && !status && !*finished; ++done) {
        const int32_t round = job->state.round;
        status = pith_color_round(job->queue, job->league, job->state, job->out->offsets, job->out->columns,
                                  job->in->offsets, job->in->columns, job->colors, job->waits, job->counters,
                                  job->lists[round % 2], job->lists[1 - round % 2]);
        job->state.round = (round + 1) % (2 * PITH_LIST_COUNTERS);
        if (!status && done % ROUNDS_PER_LOOK == 0) {
            int32_t counters[PITH_LIST_COUNTERS + 1] = {0};
            status = pith_view_read(job->counters, PITH_I32, PITH_LIST_COUNTERS + 1, counters);
            *finished = counters[PITH_COLORED_COUNTER] == job->state.vertices;
        }
    }
    return status;
}

static pith_status color_vertices(coloring *job)
{
    const pith_index vertices = job->state.vertices;
    pith_workspace workspace;
    pith_status status =
        pith_workspace_begin(job->queue,
                             PITH_NEEDS({PITH_I64, vertices}, {PITH_I32, vertices}, {PITH_I32, vertices},
                                        {PITH_I32, PITH_LIST_COUNTERS + 1}),
                             &workspace);
    coloring run = *job;
    run.waits = &workspace.view[0];
    run.lists[0] = &workspace.view[1];
    run.lists[1] = &workspace.view[2];
    run.counters = &workspace.view[3];
    if (!status)
        status = pith_fill(run.queue, run.colors, PITH_I32, &(int32_t){PITH_UNCOLORED});
    const pith_index ample = BASE_ROUNDS + ROUNDS_PER_SIDE * (pith_index)sqrt((double)vertices);
    bool finished = false;
    for (int scrambled = 0; scrambled < 2 && !status && !finished; ++scrambled) {
        status = start_order(&run, scrambled);
        if (!status)
            status = run_rounds(&run, scrambled ? PITH_INDEX_MAX : ample, &finished);
    }
    pith_workspace_drop(&workspace);
    return status;
}

static pith_status check_coloring(const char *caller, const pith_queue *queue, const pith_matrix *graph,
                                  const pith_view *colors)
{
    const pith_status status = pith_check_square(caller, queue, graph);
    return status ? status : pith_check_vector(caller, queue, "colors", colors, PITH_I32, graph->info.rows);
}

pith_status pith_graph_color(pith_queue *queue, const pith_matrix *graph, pith_view *colors,
                             pith_index *count)
{
    PITH_DEFAULT_FENV;
    pith_status status = check_coloring(__func__, queue, graph, colors);
    if (status)
        return status;
    if (pith_views_overlap(colors, graph->info.columns))
        return pith_refuse("%s: view '%s' overlaps the graph", __func__, colors->info.label);
    pith_matrix *transpose = NULL;
    bool mirrors = false;
    status = pith_transpose_with(queue, graph, NULL, &transpose);
    if (!status)
        status = pith_mirrors_itself(queue, graph, transpose, &mirrors);
    coloring job = {.queue = queue,
                    .out = &graph->info,
                    .in = pith_matrix_describe(transpose),
                    .colors = colors,
                    .state = {.sides = mirrors ? 1 : 2, .vertices = (int32_t)graph->info.rows}};
    if (!status)
        status = choose_league(&job, graph, transpose);
    if (!status)
        status = color_vertices(&job);
    int32_t top = -1;
    if (!status)
        status = pith_find_top_color(queue, pith_range(0, graph->info.rows), &top, colors);
    if (!status && count)
        *count = pith_larger(top, -1) + 1;
    pith_matrix_release(transpose);
    return status;
}

pith_status pith_graph_count_conflicts(pith_queue *queue, const pith_matrix *graph, pith_view *colors,
                                       pith_index *conflicts)
{
    pith_status status = check_coloring(__func__, queue, graph, colors);
    if (status)
        return status;
    if (!conflicts)
        return pith_refuse_null("conflicts");
    pith_workspace rows;
    status = pith_borrow_rows(queue, graph, &rows);
    if (!status)
        status = pith_find_conflicts(queue, pith_range(0, graph->info.entries), conflicts, &rows.view[0],
                                     graph->info.columns, colors);
    pith_workspace_drop(&rows);
    return status;
}
