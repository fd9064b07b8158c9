/* Distance-1 colouring.
 *
 * Vertices are taken in the order of their indices, which suits meshes far better than a random order does:
 * two colours for a Laplacian, not five or more. But that order may leave no parallelism, as on a path. So it
 * gets a number of rounds that is ample for a mesh, and any vertices left after those are taken in a
 * scrambled order. */
#include "runtime/core/fenv.h"
#include "runtime/core/integers.h"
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
    PITH_TRY(pith_measure_lengths(job->queue, graph, &out));
    PITH_TRY(pith_measure_lengths(job->queue, transpose, &in));
    const pith_index degree = pith_larger(out.longest_row, in.longest_row);
    const int members = degree <= 32 || !device->is_gpu ? 8 : degree <= 2048 ? 32 : 256;
    const pith_index teams =
        (pith_index)device->compute_units * (device->is_gpu ? THREADS_PER_UNIT / members : 1);
    job->league = pith_league(pith_smaller(teams, job->out->rows / 64 + 1), members);
    return PITH_OK;
}

static pith_status start_order(coloring *job, bool scrambled)
{
    pith_view lengths = pith_view_window(job->counters, 0, PITH_I32, PITH_LIST_COUNTERS + !scrambled);
    job->state.scrambled = scrambled;
    PITH_TRY(pith_fill(job->queue, &lengths, PITH_I32, &(int32_t){0}));
    return pith_count_waits(job->queue, job->league, job->state, job->out->offsets, job->out->columns,
                            job->in->offsets, job->in->columns, job->colors, job->waits, job->counters,
                            job->lists[job->state.round % 2]);
}

/* Rounds after the last vertex has its colour do nothing. */
static pith_status run_rounds(coloring *job, pith_index limit, bool *finished)
{
    for (pith_index done = 1; done <= limit && !*finished; ++done) {
        const int32_t round = job->state.round;
        PITH_TRY(pith_color_round(job->queue, job->league, job->state, job->out->offsets, job->out->columns,
                                  job->in->offsets, job->in->columns, job->colors, job->waits, job->counters,
                                  job->lists[round % 2], job->lists[1 - round % 2]));
        job->state.round = (round + 1) % (2 * PITH_LIST_COUNTERS);
        if (done % ROUNDS_PER_LOOK == 0) {
            int32_t counters[PITH_LIST_COUNTERS + 1] = {0};
            PITH_TRY(pith_view_read(job->counters, PITH_I32, PITH_LIST_COUNTERS + 1, counters));
            *finished = counters[PITH_COLORED_COUNTER] == job->state.vertices;
        }
    }
    return PITH_OK;
}

static pith_status color_vertices(coloring job)
{
    const pith_index vertices = job.state.vertices;
    PITH_WORKSPACE(workspace, job.queue, {PITH_I64, vertices}, {PITH_I32, vertices}, {PITH_I32, vertices},
                   {PITH_I32, PITH_LIST_COUNTERS + 1});
    job.waits = &workspace.view[0];
    job.lists[0] = &workspace.view[1];
    job.lists[1] = &workspace.view[2];
    job.counters = &workspace.view[3];
    PITH_TRY(pith_fill(job.queue, job.colors, PITH_I32, &(int32_t){PITH_UNCOLORED}));
    const pith_index ample = BASE_ROUNDS + ROUNDS_PER_SIDE * (pith_index)sqrt((double)vertices);
    bool finished = false;
    for (int scrambled = 0; scrambled < 2 && !finished; ++scrambled) {
        PITH_TRY(start_order(&job, scrambled));
        PITH_TRY(run_rounds(&job, scrambled ? PITH_INDEX_MAX : ample, &finished));
    }
    return PITH_OK;
}

static pith_status check_coloring(const char *caller, const pith_queue *queue, const pith_matrix *graph,
                                  const pith_view *colors)
{
    PITH_TRY(pith_check_square(caller, queue, graph));
    return pith_check_vector(caller, queue, "colors", colors, PITH_I32, graph->info.rows);
}

pith_status pith_graph_color(pith_queue *queue, const pith_matrix *graph, pith_view *colors,
                             pith_index *count)
{
    PITH_DEFAULT_FENV;
    PITH_TRY(check_coloring(__func__, queue, graph, colors));
    if (pith_views_overlap(colors, graph->info.columns))
        return pith_refuse("%s: view '%s' overlaps the graph", __func__, colors->info.label);
    PITH_SCOPED(pith_matrix) *transpose = NULL;
    bool mirrors = false;
    PITH_TRY(pith_transpose_with(queue, graph, NULL, &transpose));
    PITH_TRY(pith_mirrors_itself(queue, graph, transpose, &mirrors));
    coloring job = {.queue = queue,
                    .out = &graph->info,
                    .in = &transpose->info,
                    .colors = colors,
                    .state = {.sides = mirrors ? 1 : 2, .vertices = (int32_t)graph->info.rows}};
    PITH_TRY(choose_league(&job, graph, transpose));
    PITH_TRY(color_vertices(job));
    int32_t top = -1;
    PITH_TRY(pith_find_top_color(queue, pith_range(0, graph->info.rows), &top, colors));
    if (count)
        *count = pith_larger(top, -1) + 1;
    return PITH_OK;
}

pith_status pith_graph_count_conflicts(pith_queue *queue, const pith_matrix *graph, pith_view *colors,
                                       pith_index *conflicts)
{
    PITH_TRY(check_coloring(__func__, queue, graph, colors));
    if (!conflicts)
        return pith_refuse_null("conflicts");
    const pith_matrix_info *a = &graph->info;
    PITH_WORKSPACE(rows, queue, {PITH_I32, a->entries});
    PITH_TRY(pith_expand_rows(queue, a->offsets, rows.view));
    return pith_find_conflicts(queue, pith_range(0, a->entries), conflicts, rows.view, a->columns, colors);
}
