/* Scenarios for the programming model: devices, queues, views, copies, launches and profiling. */
#include "05_teams.h"
#include "launch_kernels.h"
#include "scenarios.h"

#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void close_device(void *handle)
{
    pith_device_close(handle);
}

static pith_view *zeros(pith_device *on, pith_type type, pith_shape shape)
{
    pith_view *view;
    MUST(pith_view_create(on, "zeros", type, shape, &view));
    return keep_view(view);
}

static pith_status unless_refused(pith_status status)
{
    return status == PITH_ERROR_ARGUMENT ? PITH_OK : status;
}

void devices_and_queues(void)
{
    const pith_device_info *info;
    pith_device *first, *second;
    pith_queue *extra;
    pith_device_usage usage;
    int count;
    NEEDS_NO_MEMORY((pith_version(), pith_status_name(PITH_OK), pith_error_message(), pith_backend_name(0)));
    NEEDS_NO_MEMORY(info = pith_device_describe(device));
    TRY((pith_host(), pith_device_count(info->backend, &count)));
    MAKE(first, pith_device_open(info->name, &first));
    MAKE(second, pith_device_open_with("serial", &(pith_device_options){.isa = "baseline"}, &second));
    MAKE(extra, pith_queue_create(first, &extra));
    TRY(pith_queue_after(extra, pith_device_queue(pith_queue_device(extra))));
    TRY(pith_queue_fence(extra));
    TRY(pith_device_fence(first));
    TRY(pith_device_get_usage(first, &usage));
    NEEDS_NO_MEMORY((pith_device_close(first), pith_queue_destroy(extra), pith_device_close(second)));
}

void views(void)
{
    static double own[6];
    pith_view *grid, *view;
    pith_type type;
    void *data;
    NEEDS_NO_MEMORY(type = pith_struct_type("never seen before", 24, 8));
    NEEDS_NO_MEMORY((pith_type_name(type), pith_type_size(type)));
    MAKE_VIEW(grid, pith_view_create(device, "grid", type, PITH_SHAPE(4, 5), &grid));
    MAKE_VIEW(view, pith_view_create_with(device, "pinned", PITH_F64, PITH_SHAPE(7),
                                          &(pith_view_options){.pinned = true}, &view));
    TRY(pith_view_host_pointer(view, &data));
    MAKE_VIEW(view, pith_view_wrap(pith_host(), "own", PITH_F64, PITH_SHAPE(6), NULL, own, &view));
    MAKE_VIEW(view, pith_view_slice(grid, PITH_SLICES(pith_span(1, 3), pith_all()), &view));
    MAKE_VIEW(view, pith_view_slice(grid, PITH_SLICES(pith_at(2), pith_every(0, 5, 1)), &view));
    MAKE_VIEW(view, pith_view_reinterpret(grid, PITH_F64, PITH_SHAPE(60), &view));
    MAKE_VIEW(view, pith_view_mirror(grid, pith_host(), &view));
    MUST(pith_view_create(device, "brief", PITH_F64, PITH_SHAPE(1), &view));
    NEEDS_NO_MEMORY(
        (pith_view_release(pith_view_retain(view)), pith_view_describe(view), pith_view_release(view)));
}

/* The copies that need stages: across spaces and layouts, between two devices, and onto the source. */
void copies(void)
{
    static const int32_t values[12] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
    static int32_t read[12];
    memset(read, 0, sizeof read);
    watch(read, sizeof read);
    pith_device *other;
    pith_view *grid = zeros(device, PITH_I32, PITH_SHAPE(3, 4)), *left, *right, *columns;
    MUST(pith_view_slice(grid, PITH_SLICES(pith_all(), pith_span(0, 3)), &left));
    MUST(pith_view_slice(grid, PITH_SLICES(pith_all(), pith_span(1, 4)), &right));
    MUST(pith_view_create_with(pith_host(), "columns", PITH_I32, PITH_SHAPE(3, 3),
                               &(pith_view_options){.layout = PITH_COLUMN_MAJOR}, &columns));
    MUST(pith_device_open("check", &other));
    at_end(close_device, other);
    keep_view(left), keep_view(right), keep_view(columns);
    pith_view *elsewhere = zeros(other, PITH_I32, PITH_SHAPE(3, 3));

    TRY(pith_view_write(grid, PITH_I32, 12, values));
    TRY(pith_deep_copy(columns, left));
    TRY(pith_deep_copy(elsewhere, right));
    TRY(pith_copy(queue, right, left));
    TRY(pith_fill(queue, left, PITH_I32, &(int32_t){7}));
    TRY(pith_copy(queue, right, columns));
    TRY(pith_view_read(grid, PITH_I32, 12, read));
}

void launches(void)
{
    WATCHED(int64_t, sum);
    WATCHED(float, norm);
    int members, lanes;
    pith_policy league;
    pith_view *x = index_vector(10000, 7, 11), *y = index_vector(10000, 3, 5), *grid, *kept_sum, *rows;
    MUST(pith_view_reinterpret(x, PITH_I32, PITH_SHAPE(100, 100), &grid));
    pith_view *twin = zeros(device, PITH_I32, pith_view_describe(keep_view(grid))->shape);
    kept_sum = zeros(device, PITH_I64, PITH_SHAPE(1));
    rows = zeros(device, PITH_F32, PITH_SHAPE(8, 900));
    MUST(pith_fill(queue, rows, PITH_F32, &(float){1}));

    NEEDS_NO_MEMORY((pith_tiled_3d(pith_range_3d(0, 1, 0, 1, 0, 1), 1, 1, 1),
                     pith_tiled_2d(pith_range_2d(0, 1, 0, 1), 1, 1), pith_resident(pith_league(1, 1), 1)));
    NEEDS_NO_MEMORY((pith_range_4d(0, 1, 0, 1, 0, 1, 0, 1), pith_range_5d(0, 1, 0, 1, 0, 1, 0, 1, 0, 1),
                     pith_range_6d(0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1)));
    NEEDS_NO_MEMORY(league = pith_vectorized(pith_league(8, 4), PITH_AUTO));
    TRY(pith_league_shape(device, league, &members, &lanes));
    TRY(add_to(queue, pith_static(pith_range(0, 10000), 64), x, y));
    TRY(assign(queue, pith_dynamic(pith_range_2d(0, 100, 0, 100), 1), twin, grid));
    TRY_WRITING(y, NULL, number(queue, pith_range(0, 10000), NULL, 2, y));
    TRY(total(queue, pith_range(0, 10000), &sum, y));
    TRY(total_into(queue, pith_range(0, 10000), kept_sum, x));
    TRY(infinity_norm(queue, league, &norm, rows));
    TRY(center_and_flip(queue, pith_league(8, PITH_AUTO), 900, rows, 900));
}

void parts_of_views(void)
{
    WATCHED(int32_t, read);
    pith_view *grid, *part;
    MUST(pith_view_create(device, "grid", PITH_I32, PITH_SHAPE(3, 4), &grid));
    TRY(pith_view_write_part(grid, PITH_SLICES(pith_all(), pith_at(1)), PITH_I32, 3, (int32_t[]){1, 2, 3}));
    TRY(pith_view_resize(&grid, PITH_SHAPE(4, 3)));
    TRY(pith_view_read_part(grid, PITH_SLICES(pith_at(2), pith_at(1)), PITH_I32, 1, &read));
    MAKE_VIEW(part, pith_view_place(grid, PITH_SHAPE(9, 9), (pith_index[]){1, 2}, &part));
    keep_view(grid);
}

static pith_status record_pair(pith_view *x, pith_view *y, pith_view *sum, pith_sequence **sequence)
{
    *sequence = NULL;
    const pith_status begun = pith_sequence_begin(queue);
    if (begun)
        return begun;
    const pith_policy all = pith_range(0, 10000);
    const bool failed = add_to(queue, all, x, y) || add_to(queue, pith_range(0, 9000), x, y) ||
                        total_into(queue, all, sum, y);
    const pith_status ended = pith_sequence_end(queue, sequence);
    return failed && !ended ? PITH_ERROR_ARGUMENT : ended; /* which the sweep does not accept */
}

void sequences(void)
{
    pith_view *x = index_vector(10000, 7, 11), *y = index_vector(10000, 3, 5);
    pith_view *sum = zeros(device, PITH_I64, PITH_SHAPE(1));
    pith_sequence *sequence;
    ATTEMPT(record_pair(x, y, sum, &sequence), "pith_sequence_begin() to pith_sequence_end()", &sequence,
            NULL, NULL);
    TRY(unless_refused(pith_sequence_set(sequence, "absent", PITH_I32, &(int32_t){1})));
    TRY_WRITING(y, sum, pith_sequence_replay(queue, sequence));
    NEEDS_NO_MEMORY((pith_sequence_describe(sequence), pith_sequence_destroy(sequence)));
}

/* So many teams that a GPU queue's room for their results must grow. The check device has no such room. */
void a_long_league(void)
{
    WATCHED(float, norm);
    const pith_index teams = strcmp(pith_device_describe(device)->backend, "check") == 0 ? 2 : 70000;
    pith_view *rows = zeros(device, PITH_F32, PITH_SHAPE(2, 3));
    MUST(pith_fill(queue, rows, PITH_F32, &(float){1}));
    TRY(infinity_norm(queue, pith_vectorized(pith_league(teams, 4), PITH_AUTO), &norm, rows));
}

/* On a device that has loaded no kernel. */
static pith_device_usage launch_for_the_first_time(void)
{
    pith_device *fresh;
    pith_device_usage usage;
    MUST(pith_device_open(pith_device_describe(device)->name, &fresh));
    at_end(close_device, fresh);
    pith_view *points = zeros(fresh, PITH_TYPE(point), PITH_SHAPE(10));
    TRY(move_points(pith_device_queue(fresh), pith_range(0, 10), points));
    MUST(pith_device_get_usage(fresh, &usage));
    return usage;
}

void first_launch_that_loads(void)
{
    launch_for_the_first_time();
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place)
{
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

void first_launch_that_compiles(void)
{
    const char *shared = getenv("PITH_CACHE_DIR");
    char empty[] = "/tmp/pith-test-XXXXXX";
    EXPECT(mkdtemp(empty) && setenv("PITH_CACHE_DIR", empty, true) == 0);
    EXPECT(launch_for_the_first_time().cache_loads == 0);
    EXPECT(setenv("PITH_CACHE_DIR", shared ? shared : "", true) == 0);
    EXPECT(nftw(empty, remove_entry, 4, FTW_DEPTH | FTW_PHYS) == 0);
}

/* A lack of memory must not make a slower device the default. */
void the_default_device(void)
{
    pith_device *opened;
    const pith_device_info *info = pith_device_describe(device);
    EXPECT(setenv("PITH_DEVICE", strcmp(info->name, "cuda:0") == 0 ? "" : info->name, true) == 0);
    MAKE(opened, pith_device_open(NULL, &opened));
    EXPECT(strcmp(pith_device_describe(opened)->name, info->name) == 0);
    pith_device_close(opened);
}

/* Other devices refuse the first three. */
void cuda_objects(void)
{
    pith_view *x = random_vector(5, 1), *same;
    pith_queue *wrapped;
    void *stream = NULL, *data = NULL;
    TRY(unless_refused(pith_queue_cuda_stream(queue, &stream)));
    MAKE(wrapped, unless_refused(pith_queue_wrap_cuda(device, stream, &wrapped)));
    pith_queue_destroy(wrapped);
    TRY(unless_refused(pith_view_cuda_pointer(x, &data)));
    MAKE_VIEW(same, pith_view_wrap(data ? device : pith_host(), "same", PITH_F64, PITH_SHAPE(data ? 5 : 0),
                                   NULL, data, &same));
}

/* ---- Profiling, which a process starts only once ---- */

static int count_lines_with(const char *word, FILE *file)
{
    int count = 0;
    rewind(file);
    for (char line[512]; fgets(line, sizeof line, file);)
        count += strstr(line, word) != NULL;
    fclose(file);
    return count;
}

/* A failure here is final: it tells of what was lost earlier. */
static pith_status note_loss(pith_status status, bool *lost)
{
    *lost = status == PITH_ERROR_MEMORY && shortage_has_struck();
    return *lost ? PITH_OK : status;
}

/* The record goes to standard error, and must be whole unless the finish says that it is not. */
static void record(const char *variable, const char *setting, int regions)
{
    FILE *output = tmpfile();
    const int error = dup(STDERR_FILENO);
    EXPECT(output && setenv(variable, setting, true) == 0);
    dup2(fileno(output), STDERR_FILENO);
    pith_device *fresh;
    pith_view *points;
    bool lost;
    MAKE(fresh, pith_device_open("serial", &fresh));
    for (int k = 0; k < regions; ++k) {
        char name[256];
        snprintf(name, sizeof name, "a region %0200d", k);
        TRY((pith_region_begin(name), pith_region_end(), PITH_OK));
    }
    MAKE(points, pith_view_create(fresh, "points", PITH_TYPE(point), PITH_SHAPE(10), &points));
    TRY(move_points(pith_device_queue(fresh), pith_range(0, 10), points));
    NEEDS_NO_MEMORY(pith_device_close(fresh));
    TRY((pith_view_release(points), note_loss(pith_profile_finish(), &lost)));
    dup2(error, STDERR_FILENO);
    close(error);
    const int kernels = count_lines_with("move_points", fdopen(dup(fileno(output)), "r"));
    const int named = count_lines_with("a region", output);
    EXPECT(lost || (kernels > 0 && named == regions));
}

/* Enough of them that the table's buffer must grow. */
void profiles(void)
{
    record("PITH_PROFILE", "1", 40);
}

void traces(void)
{
    record("PITH_TRACE", "/dev/stderr", 1);
}
