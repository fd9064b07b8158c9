/* Levels are found on the host, since each row's depends on those before it. */
#include "sparse/algebra/schedule.h"

#include "runtime/core/integers.h"
#include "sparse/host_matrix.h"

#include <pith/copy.h>

/* Rows of a level: for each team of a wide one; the most of a narrow one; and the fewest, on average, for
 * which CPU threads gain on one that takes the rows in their own order. */
enum { TEAM_ROWS = 256, NARROW = 1024, WORTH_THREADS = 4096 };

/* Returns their number. */
static int32_t find_levels(const pith_host_matrix *a, bool is_upper, int32_t *level)
{
    int32_t levels = 0;
    for (pith_index k = 0; k < a->rows; ++k) {
        const pith_index i = is_upper ? a->rows - 1 - k : k;
        int32_t own = 0;
        for (int64_t e = a->offsets[i]; e < a->offsets[i + 1]; ++e)
            if (a->columns[e] != i && (a->columns[e] > i) == is_upper && level[a->columns[e]] >= own)
                own = level[a->columns[e]] + 1;
        level[i] = own;
        levels = own < levels ? levels : own + 1;
    }
    return levels;
}

static void list_stages(const int32_t *starts, int32_t levels, bool is_serial, pith_schedule *made)
{
    for (int32_t level = 0; level < levels; ++level) {
        const int32_t width = starts[level + 1] - starts[level];
        const int32_t teams = is_serial || width <= NARROW ? 1 : (int32_t)pith_ceil_div(width, TEAM_ROWS);
        if (teams > 1 || made->stage_count == 0 || made->stages[made->stage_count - 1].teams > 1)
            made->stages[made->stage_count++] = (pith_stage){level, level, teams};
        made->stages[made->stage_count - 1].end_level += 1;
    }
}

static pith_status send(pith_queue *queue, const char *label, const int32_t *numbers, pith_index count,
                        pith_view **view)
{
    PITH_TRY(pith_array_create(queue, label, PITH_I32, count, view));
    return count ? pith_view_write(*view, PITH_I32, count, numbers) : PITH_OK;
}

pith_status pith_make_schedule(pith_queue *queue, const pith_matrix *matrix, bool is_upper,
                               pith_schedule *made)
{
    const pith_index rows = matrix->info.rows;
    PITH_SCOPED(pith_host_matrix) a = {0};
    PITH_HEAP int32_t *level = NULL;
    PITH_HEAP int32_t *order = NULL;
    PITH_HEAP int32_t *starts = NULL;
    *made = (pith_schedule){.is_upper = is_upper};
    PITH_TRY(pith_bring_to_host(queue, matrix, false, &a));
    PITH_TRY(PITH_ALLOCATE(level, rows));
    PITH_TRY(PITH_ALLOCATE(order, rows));
    int32_t levels = find_levels(&a, is_upper, level);

    /* A CPU's team of one takes its rows in turn, so they can all be one level. */
    const bool is_serial =
        pith_parallelism_of(queue) == PITH_HOST_THREADS &&
        (queue->device->info.compute_units == 1 || rows < (pith_index)levels * WORTH_THREADS);
    if (is_serial) {
        levels = rows > 0;
        memset(level, 0, (size_t)rows * sizeof *level);
    }
    PITH_TRY(PITH_ALLOCATE(starts, (pith_index)levels + 2));
    PITH_TRY(PITH_ALLOCATE(made->stages, levels));
    for (pith_index i = 0; i < rows; ++i)
        starts[level[i] + 2] += 1;
    for (int32_t k = 0; k < levels; ++k)
        starts[k + 2] += starts[k + 1];
    for (pith_index k = 0; k < rows; ++k) {
        const pith_index i = is_upper ? rows - 1 - k : k;
        order[starts[level[i] + 1]++] = (int32_t)i;
    }
    list_stages(starts, levels, is_serial, made);
    PITH_TRY(send(queue, "order of rows", order, rows, &made->order));
    return send(queue, "starts of levels", starts, (pith_index)levels + 1, &made->starts);
}

void pith_schedule_drop(pith_schedule *schedule)
{
    pith_view_release(schedule->order);
    pith_view_release(schedule->starts);
    free(schedule->stages);
}
