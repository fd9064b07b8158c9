/* Threads that share what the headers let them share, with the library built for ThreadSanitizer. */
#include "05_teams.h"
#include "launch_kernels.h"
#include "support.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { THREADS = 3, ROUNDS = 3, N = 9000, KEYS = 300, TYPES = 300 };

/* cmocka's assertions serve only its own thread. */
#define EXPECT(condition) expect(condition, #condition)
#define MUST(call) expect((call) == PITH_OK, #call)

static void expect(bool holds, const char *text)
{
    if (holds)
        return;
    fprintf(stderr, "failed: %s\nthe latest message is \"%s\"\n", text, pith_error_message());
    _exit(EXIT_FAILURE);
}

typedef struct {
    void (*work)(int thread);
    int thread;
} task;

static pthread_barrier_t start;

static void *run_task(void *context)
{
    const task *own = context;
    pthread_barrier_wait(&start);
    own->work(own->thread);
    return NULL;
}

static void together(void (*work)(int thread))
{
    pthread_t threads[THREADS];
    task tasks[THREADS];
    pthread_barrier_init(&start, NULL, THREADS);
    for (int k = 0; k < THREADS; ++k) {
        tasks[k] = (task){work, k};
        assert_int_equal(pthread_create(&threads[k], NULL, run_task, &tasks[k]), 0);
    }
    for (int k = 0; k < THREADS; ++k)
        pthread_join(threads[k], NULL);
    pthread_barrier_destroy(&start);
}

static pith_view *create(pith_device *device, pith_type type, pith_shape shape)
{
    pith_view *view;
    MUST(pith_view_create(device, "own", type, shape, &view));
    return view;
}

static int64_t sum_of(pith_queue *queue, pith_view *x)
{
    int64_t sum;
    MUST(total(queue, pith_range(0, pith_view_describe(x)->count), &sum, x));
    return sum;
}

static pith_view *shared_view;
static pith_matrix *shared_matrix;

/* ---- Starting. These run before anything else has called the library ---- */

static pith_type types[THREADS][TYPES];

/* Many, so that the threads are likely to overlap. */
static void register_types(int thread)
{
    for (int k = 0; k < TYPES; ++k) {
        char name[16];
        snprintf(name, sizeof name, "type %d", k);
        types[thread][k] = pith_struct_type(name, 8, 8);
        EXPECT(strcmp(pith_type_name(types[thread][k]), name) == 0);
        EXPECT(pith_type_size(types[thread][k] + 1) % 8 == 0); /* which another thread may be adding */
    }
}

static void types_are_registered_once(void **state)
{
    (void)state;
    together(register_types);
    assert_memory_equal(types[0], types[THREADS - 1], sizeof *types);
}

static void open_use_and_close(int thread)
{
    pith_device *device;
    pith_view *mirror;
    const pith_status opened = pith_device_open(NULL, &device);
    if (opened == PITH_ERROR_UNAVAILABLE)
        return;
    MUST(opened);
    pith_view *x = create(device, PITH_I32, PITH_SHAPE(N));
    MUST(number(pith_device_queue(device), pith_range(0, N), NULL, thread, x));
    pith_device_close(device);
    MUST(pith_view_mirror(x, pith_host(), &mirror));
    MUST(pith_deep_copy(mirror, x));
    EXPECT(sum_of(pith_device_queue(pith_host()), mirror) == thread * N * (N + 1) / 2);
    pith_view_release(mirror);
    pith_view_release(x);
}

static void devices_open_and_close(void **state)
{
    (void)state;
    together(open_use_and_close);
}

/* ---- Sharing a device ---- */

/* The first thread has a queue of its own, which comes and goes. */
static pith_queue *take_queue(int thread)
{
    pith_queue *queue = test_queue;
    if (thread == 0)
        MUST(pith_queue_create(test_device, &queue));
    return queue;
}

static void launch_every_pattern(int thread)
{
    for (int round = 0; round < ROUNDS; ++round) {
        pith_queue *queue = take_queue(thread);
        pith_view *x = create(test_device, PITH_I32, PITH_SHAPE(N)),
                  *rows = create(test_device, PITH_F32, PITH_SHAPE(4, 9));
        pith_device_usage usage;
        float norm;
        pith_region_begin("a round");
        MUST(number(queue, pith_range(0, N), NULL, thread, x));
        MUST(add_to(queue, pith_dynamic(pith_range(0, N), 1), shared_view, x));
        EXPECT(sum_of(queue, x) == thread * N * (N + 1) / 2 + 2 * N);
        MUST(pith_fill(queue, rows, PITH_F32, &(float){(float)thread}));
        MUST(infinity_norm(queue, pith_vectorized(pith_league(4, 4), PITH_AUTO), &norm, rows));
        EXPECT(norm == (float)(9 * thread));
        MUST(center_and_flip(queue, pith_league(4, PITH_AUTO), 9, rows, 9));
        pith_region_end();
        MUST(pith_queue_after(test_queue, queue));
        MUST(pith_device_fence(test_device));
        MUST(pith_device_get_usage(test_device, &usage));
        pith_queue_destroy(queue);
        pith_view_release(rows);
        pith_view_release(x);
    }
}

/* Each is also the first launch of its kernel on the device. */
static void launches_share_a_device_a_queue_and_an_input(void **state)
{
    (void)state;
    shared_view = test_view(PITH_I32, PITH_SHAPE(N), NULL);
    assert_ok(pith_fill(test_queue, shared_view, PITH_I32, &(int32_t){2}));
    assert_ok(pith_queue_fence(test_queue));
    together(launch_every_pattern);
}

/* Takes over a reference, so whichever thread is last frees the memory. */
static void write_own_row(int thread)
{
    pith_view *row;
    int32_t values[N];
    MUST(pith_view_slice(shared_view, PITH_SLICES(pith_at(thread), pith_all()), &row));
    pith_view_release(shared_view);
    for (int round = 0; round < ROUNDS; ++round) {
        MUST(number(test_queue, pith_range(0, N), NULL, thread, row));
        MUST(pith_view_read(row, PITH_I32, N, values));
        EXPECT(values[N - 1] == thread * N);
        MUST(pith_view_write(row, PITH_I32, N, values));
    }
    pith_view_release(row);
}

static void threads_write_parts_of_one_view_and_release_it(void **state)
{
    (void)state;
    shared_view = create(test_device, PITH_I32, PITH_SHAPE(THREADS, N));
    for (int k = 1; k < THREADS; ++k)
        pith_view_retain(shared_view);
    together(write_own_row);
}

static void fail_and_read_the_message(int thread)
{
    char label[16];
    pith_view *view;
    snprintf(label, sizeof label, "thread %d", thread);
    EXPECT(pith_view_create(test_device, label, PITH_I32, PITH_SHAPE(-1), &view) == PITH_ERROR_ARGUMENT);
    pthread_barrier_wait(&start);
    EXPECT(strstr(pith_error_message(), label));
}

static void each_thread_has_its_own_message(void **state)
{
    (void)state;
    together(fail_and_read_the_message);
}

/* ---- The libraries ---- */

static void sort_own_keys(int thread)
{
    pith_view *keys = create(test_device, PITH_I32, PITH_SHAPE(KEYS));
    int32_t sorted[KEYS];
    for (int round = 0; round < ROUNDS; ++round) {
        MUST(number(test_queue, pith_range(0, KEYS), NULL, -1 - thread, keys));
        MUST(pith_sort(test_queue, keys));
        MUST(pith_view_read(keys, PITH_I32, KEYS, sorted));
        for (int k = 0; k < KEYS; ++k)
            EXPECT(sorted[k] == (k - KEYS) * (1 + thread));
    }
    pith_view_release(keys);
}

static void routines_share_the_work_space_of_a_queue(void **state)
{
    (void)state;
    together(sort_own_keys);
}

/* The matrix is 1 x N, of ones. So long a row is summed in pieces, in the queue's work space. */
static void multiply_and_copy(int thread)
{
    pith_queue *queue = take_queue(thread);
    pith_view *x = create(test_device, PITH_F64, PITH_SHAPE(N)),
              *y = create(test_device, PITH_F64, PITH_SHAPE(1));
    pith_matrix *copy;
    pith_scalar sum;
    MUST(pith_vector_fill(queue, x, PITH_REAL(thread)));
    MUST(pith_matrix_multiply(queue, PITH_REAL(1), shared_matrix, x, PITH_REAL(0), y));
    MUST(pith_matrix_multiply_transposed(queue, PITH_REAL(1), shared_matrix, y, PITH_REAL(0), x));
    MUST(pith_vector_sum(queue, &sum, x));
    EXPECT(sum.re == (double)thread * N * N);

    char path[32];
    FILE *file = tmpfile();
    snprintf(path, sizeof path, "/proc/self/fd/%d", fileno(file));
    MUST(pith_matrix_market_write(queue, file, shared_matrix));
    pith_matrix_release(shared_matrix);
    MUST(pith_matrix_market_read(queue, path, NULL, &copy));
    EXPECT(pith_matrix_describe(copy)->entries == N);
    fclose(file);
    pith_matrix_release(copy);
    pith_view_release(x);
    pith_view_release(y);
    pith_queue_destroy(queue);
}

static void first_products_and_files_share_a_matrix(void **state)
{
    (void)state;
    int32_t *columns = test_zeros(N, sizeof *columns);
    double *values = test_zeros(N, sizeof *values);
    for (int k = 0; k < N; ++k) {
        columns[k] = k;
        values[k] = 1;
    }
    assert_ok(
        pith_matrix_create(test_queue, 1, N, (int64_t[]){0, N}, columns, PITH_F64, values, &shared_matrix));
    for (int k = 1; k < THREADS; ++k)
        pith_matrix_retain(shared_matrix);
    together(multiply_and_copy);
}

static void solve_own_system(int thread)
{
    const pith_index rows = pith_matrix_describe(shared_matrix)->rows;
    pith_view *b = create(test_device, PITH_F64, PITH_SHAPE(rows)),
              *x = create(test_device, PITH_F64, PITH_SHAPE(rows));
    pith_solver *solver;
    MUST(pith_vector_fill(test_queue, b, PITH_REAL(1 + thread)));
    MUST(pith_solver_create(test_queue, shared_matrix, &(pith_solver_options){.preconditioner = PITH_SGS},
                            &solver));
    MUST(pith_solver_solve(test_queue, solver, b, x, NULL));
    pith_solver_destroy(solver);
    pith_view_release(b);
    pith_view_release(x);
}

static void solvers_share_a_matrix(void **state)
{
    (void)state;
    assert_ok(pith_matrix_generate(test_queue, PITH_POISSON_2D, 4, NULL, &shared_matrix));
    together(solve_own_system);
    pith_matrix_release(shared_matrix);
}

/* ---- Finishing ---- */

static void finish_or_go_on(int thread)
{
    for (int round = 0; round < 10 * ROUNDS; ++round) {
        pith_region_begin("never ended");
        EXPECT(sum_of(test_queue, shared_view) == 0);
        if (thread > 0 && round == 5 * ROUNDS)
            MUST(pith_profile_finish());
    }
}

static void the_profile_finishes_while_others_work(void **state)
{
    (void)state;
    shared_view = test_view(PITH_I32, PITH_SHAPE(10), NULL);
    together(finish_or_go_on);
}

/* ---- And ThreadSanitizer does report a race, even one between kernels that OpenMP runs ---- */

static void write_the_same_elements(int thread)
{
    MUST(number(test_queue, pith_range(0, N), NULL, thread, shared_view));
}

static void two_writers_of_one_view(void **state)
{
    (void)state;
    shared_view = test_view(PITH_I32, PITH_SHAPE(N), NULL);
    together(write_the_same_elements);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest mistaken[] = {cmocka_unit_test(two_writers_of_one_view)};
    const struct CMUnitTest first[] = {cmocka_unit_test(types_are_registered_once),
                                       cmocka_unit_test(devices_open_and_close)};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(launches_share_a_device_a_queue_and_an_input),
        cmocka_unit_test(threads_write_parts_of_one_view_and_release_it),
        cmocka_unit_test(each_thread_has_its_own_message),
        cmocka_unit_test(routines_share_the_work_space_of_a_queue),
        cmocka_unit_test(first_products_and_files_share_a_matrix),
        cmocka_unit_test(solvers_share_a_matrix),
        cmocka_unit_test(the_profile_finishes_while_others_work),
    };
    if (argc > 1 && strcmp(argv[1], "mistaken") == 0)
        return test_run_on_device(mistaken, COUNT(mistaken));
    return cmocka_run_group_tests(first, NULL, NULL) ? EXIT_FAILURE : test_run_on_device(tests, COUNT(tests));
}
