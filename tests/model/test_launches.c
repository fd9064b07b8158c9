/* What a launch checks, and launches from several queues and threads. */
#include "launch_kernels.h"
#include "support.h"

#include <omp.h>
#include <pith/detail/abi.h>
#include <pthread.h>

static void wrong_views_are_named(void **state)
{
    (void)state;
    const pith_policy range = pith_range(0, 4), plane = pith_range_2d(0, 2, 0, 2);
    pith_view *good = test_view(PITH_I32, PITH_SHAPE(4), NULL),
              *square = test_view(PITH_I32, PITH_SHAPE(4, 4), NULL);
    assert_fails(PITH_ERROR_ARGUMENT,
                 add_to(test_queue, range, test_view(PITH_U32, PITH_SHAPE(4), NULL), good),
                 "add_to: 'x' takes elements of type i32 (4 bytes), but the view 'tested' holds u32");
    assert_fails(PITH_ERROR_ARGUMENT,
                 move_points(test_queue, range, test_view(PITH_CF32, PITH_SHAPE(4), NULL)), "of type point");
    assert_fails(
        PITH_ERROR_ARGUMENT,
        move_points(test_queue, range, test_view(pith_struct_type("pair", 8, 4), PITH_SHAPE(4), NULL)),
        "holds pair");
    assert_fails(
        PITH_ERROR_ARGUMENT,
        move_points(test_queue, range, test_view(pith_struct_type("point", 12, 4), PITH_SHAPE(4), NULL)),
        "(12 bytes)");
    assert_ok(move_points(test_queue, range, test_view(PITH_TYPE(point), PITH_SHAPE(4), NULL)));
    assert_fails(PITH_ERROR_ARGUMENT,
                 add_to(test_queue, range, good, test_slice(square, PITH_SLICES(pith_all(), pith_at(1)))),
                 "not contiguous");
    assert_fails(PITH_ERROR_ARGUMENT, assign(test_queue, plane, square, good),
                 "'from' takes a view of rank 2");
    assert_fails(PITH_ERROR_ARGUMENT, add_to(test_queue, range, good, NULL), "the view for 'y' is NULL");
    assert_fails(PITH_ERROR_ARGUMENT, add_to(NULL, range, good, square), "the queue is NULL");
}

static void what_is_no_view_or_no_queue_is_refused(void **state)
{
    (void)state;
    int64_t array[4] = {0};
    pith_view *good = test_view(PITH_I32, PITH_SHAPE(4), NULL);
    assert_fails(PITH_ERROR_ARGUMENT, add_to(test_queue, pith_range(0, 4), (void *)array, good),
                 "add_to: the argument for 'x' is not a view");
    assert_fails(PITH_ERROR_ARGUMENT, total((void *)test_device, pith_range(0, 4), NULL, good),
                 "is not a queue");
    assert_fails(PITH_ERROR_ARGUMENT, pith_deep_copy(good, (void *)array), "the source is not a view");
    assert_fails(PITH_ERROR_ARGUMENT, pith_copy(test_queue, (void *)array, good),
                 "the destination is not a view");
}

static void a_range_outside_a_view_is_refused(void **state)
{
    (void)state;
    pith_view *four = test_view(PITH_I32, PITH_SHAPE(2, 2), NULL),
              *five = test_view(PITH_I32, PITH_SHAPE(5), NULL);
    assert_fails(PITH_ERROR_ARGUMENT, add_to(test_queue, pith_range(0, 5), four, five),
                 "launch_kernels.h:9: the range reaches x[4], but the view 'tested' has 4 elements");
    assert_fails(PITH_ERROR_ARGUMENT, add_to(test_queue, pith_range(3, 1000000), five, four), "x[999999]");
    assert_fails(PITH_ERROR_ARGUMENT, total(test_queue, pith_range(-1, 2), NULL, five), "x[-1]");
    assert_fails(PITH_ERROR_ARGUMENT, number(test_queue, pith_range(0, 6), NULL, 1, five), "x[5]");
    assert_ok(add_to(test_queue, pith_range(1, 4), four, five));
    assert_ok(add_to(test_queue, pith_range(9, 9), four, five));
}

static void memory_of_another_device_is_named(void **state)
{
    (void)state;
    pith_device *other;
    pith_view *foreign, *on_host, *good = test_view(PITH_I32, PITH_SHAPE(4), NULL);
    assert_ok(pith_device_open("check", &other));
    assert_ok(pith_view_create(other, "foreign", PITH_I32, PITH_SHAPE(4), &foreign));
    pith_device_close(other);
    assert_fails(PITH_ERROR_ARGUMENT, add_to(test_queue, pith_range(0, 4), test_keep(foreign), good),
                 "'x' is the view 'foreign' on check");

    assert_ok(pith_view_create(pith_host(), "forgotten", PITH_I32, PITH_SHAPE(4), &on_host));
    const pith_status status = add_to(test_queue, pith_range(0, 4), test_keep(on_host), good);
    if (pith_device_describe(test_device)->host_memory)
        assert_ok(status);
    else
        assert_fails(PITH_ERROR_ARGUMENT, status, "'forgotten' in host memory");
}

static pith_slice random_slice(const double *random, pith_index extent, pith_index length)
{
    const pith_index longest_step = (extent - 1) / (length > 1 ? length - 1 : 1);
    const pith_index step = 1 + (pith_index)((random[0] + 1) / 2 * (double)longest_step);
    const pith_index reach = (length - 1) * step + 1,
                     begin = (pith_index)((random[1] + 1) / 2 * (double)(extent - reach + 1));
    return pith_every(begin, begin + reach, step);
}

static bool slices_meet(pith_slice a, pith_slice b)
{
    for (pith_index i = a.begin_; i < a.end_; i += a.step_)
        if (i >= b.begin_ && i < b.end_ && (i - b.begin_) % b.step_ == 0)
            return true;
    return false;
}

static void exactly_the_overlapping_subviews_are_refused(void **state)
{
    (void)state;
    enum { ROWS = 13, COLS = 17, TRIALS = 1000 };
    pith_view *whole = test_view(PITH_I32, PITH_SHAPE(ROWS, COLS), NULL);
    const double *random = test_random(8L * TRIALS, 1);
    int refused = 0;
    for (int trial = 0; trial < TRIALS; ++trial, random += 8) {
        const pith_index rows = 1 + trial % 5, cols = 1 + trial % 7;
        const pith_slices a =
            PITH_SLICES(random_slice(random, ROWS, rows), random_slice(random + 2, COLS, cols));
        const pith_slices b =
            PITH_SLICES(random_slice(random + 4, ROWS, rows), random_slice(random + 6, COLS, cols));
        const bool meet = slices_meet(a.slice[0], b.slice[0]) && slices_meet(a.slice[1], b.slice[1]);
        const pith_status status =
            assign(test_queue, pith_range_2d(0, 0, 0, 0), test_slice(whole, a), test_slice(whole, b));
        assert_fails(meet ? PITH_ERROR_ARGUMENT : PITH_OK, status, meet ? "overlap" : "");
        refused += meet;
    }
    assert_in_range(refused, TRIALS / 10, TRIALS - TRIALS / 10);

    /* Interleaved all along a million elements, and never the same one. */
    pith_view *line = test_view(PITH_I32, PITH_SHAPE(1, 1000000), NULL);
    assert_ok(assign(test_queue, pith_range_2d(0, 1, 0, 1000),
                     test_slice(line, PITH_SLICES(pith_all(), pith_every(0, 1000000, 4))),
                     test_slice(line, PITH_SLICES(pith_all(), pith_every(1, 1000000, 6)))));
}

static void declared_aliases_are_allowed_and_honoured(void **state)
{
    (void)state;
    pith_view *x = test_view(PITH_I32, PITH_SHAPE(4), (int32_t[]){1, 2, 3, 4});
    assert_fails(PITH_ERROR_ARGUMENT, add_to(test_queue, pith_range(0, 4), x, x), "declare both ALIASED");
    assert_ok(add_aliased(test_queue, pith_range(0, 4), x, x));
    assert_ok(add_to(test_queue, pith_range(0, 2), test_slice(x, PITH_SLICES(pith_span(0, 2))),
                     test_slice(x, PITH_SLICES(pith_span(2, 4)))));
    assert_memory_equal(test_read(x), ((int32_t[]){4, 8, 16, 24}), 16);

    int32_t mine[4];
    pith_view *first, *second;
    assert_ok(pith_view_wrap(pith_host(), "first", PITH_I32, PITH_SHAPE(3), NULL, mine, &first));
    assert_ok(pith_view_wrap(pith_host(), "second", PITH_I32, PITH_SHAPE(2), NULL, mine + 2, &second));
    assert_fails(
        PITH_ERROR_ARGUMENT,
        add_to(pith_device_queue(pith_host()), pith_range(0, 2), test_keep(first), test_keep(second)),
        "overlap");
}

static void a_repeated_launch_neither_compiles_nor_allocates(void **state)
{
    (void)state;
    enum { N = 100000 };
    pith_view *x = test_view(PITH_I32, PITH_SHAPE(N), NULL), *y = test_view(PITH_I32, PITH_SHAPE(N), NULL);
    pith_device_usage first, later;
    for (int round = 0; round < 4; ++round) {
        assert_ok(number(test_queue, pith_range(0, N - round), NULL, round, x));
        assert_ok(add_to(test_queue, pith_range(0, N - round), x, y));
        assert_ok(total(test_queue, pith_range(0, N - round), NULL, y));
        assert_ok(pith_device_get_usage(test_device, round == 0 ? &first : &later));
    }
    assert_true(later.allocations == first.allocations && later.compilations == first.compilations &&
                later.cache_loads == first.cache_loads);
}

static void one_queue_can_wait_for_another(void **state)
{
    (void)state;
    enum { N = 1 << 20, ROUNDS = 20 };
    pith_queue *other;
    pith_view *x = test_view(PITH_I32, PITH_SHAPE(N), NULL), *y = test_view(PITH_I32, PITH_SHAPE(N), NULL);
    assert_ok(pith_queue_create(test_device, &other));
    assert_ptr_equal(pith_queue_device(other), test_device);
    for (int32_t round = 1; round <= ROUNDS; ++round) {
        assert_ok(pith_fill(other, x, PITH_I32, &round));
        assert_ok(pith_queue_after(test_queue, other));
        assert_ok(add_to(test_queue, pith_range(0, N), x, y));
        assert_ok(pith_queue_after(other, test_queue));
    }
    int64_t sum;
    assert_ok(total(other, pith_range(0, N), &sum, y));
    assert_int_equal(sum, (int64_t)N * ROUNDS * (ROUNDS + 1) / 2);
    pith_queue_destroy(other);
}

/* Odd callers share the device's queue, and even ones make their own. Returns its argument if all is well. */
static void *scan_and_reduce(void *argument)
{
    const int32_t caller = (int32_t)(intptr_t)argument;
    const pith_index n = 20000 + 1111 * caller;
    pith_queue *queue = test_queue;
    pith_view *x = NULL;
    bool right = !pith_view_create(test_device, "own", PITH_I32, PITH_SHAPE(n), &x) &&
                 (caller % 2 || !pith_queue_create(test_device, &queue));
    for (int round = 0; round < 20 && right; ++round) {
        int32_t last = 0;
        int64_t sum = 0;
        right = !number(queue, pith_range(0, n), &last, caller + round, x) &&
                !total(queue, pith_range(0, n), &sum, x) && last == (caller + round) * n &&
                sum == (caller + round) * n * (n + 1) / 2;
    }
    pith_queue_destroy(queue);
    pith_view_release(x);
    return right ? argument : NULL;
}

static void host_threads_each_get_their_own_result(void **state)
{
    (void)state;
    pthread_t threads[6];
    for (size_t k = 0; k < COUNT(threads); ++k)
        assert_int_equal(pthread_create(&threads[k], NULL, scan_and_reduce, (void *)(k + 1)), 0);
    size_t right = 0;
    for (size_t k = 0; k < COUNT(threads); ++k) {
        void *result;
        pthread_join(threads[k], &result);
        right += result != NULL;
    }
    assert_int_equal(right, COUNT(threads));
}

static void inside_the_users_own_openmp_region(void **state)
{
    (void)state;
    const int threads_before = omp_get_max_threads();
    int wrong = 0;
#pragma omp parallel for num_threads(3) reduction(+ : wrong)
    for (intptr_t caller = 1; caller <= 3; ++caller)
        wrong += scan_and_reduce((void *)caller) == NULL;
    assert_int_equal(wrong, 0);
    assert_int_equal(omp_get_max_threads(), threads_before);
}

static void a_kernel_of_another_release_is_refused(void **state)
{
    (void)state;
    const pith_kernel_ old = {.abi = PITH_ABI_ - 1, .name = "old"};
    const pith_policy range = pith_range(0, 1);
    assert_fails(PITH_ERROR_ARGUMENT, pith_launch_(&old, test_queue, &range, NULL, false),
                 "old was built by another release");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wrong_views_are_named),
        cmocka_unit_test(a_kernel_of_another_release_is_refused),
        cmocka_unit_test(what_is_no_view_or_no_queue_is_refused),
        cmocka_unit_test(a_range_outside_a_view_is_refused),
        cmocka_unit_test(memory_of_another_device_is_named),
        cmocka_unit_test(exactly_the_overlapping_subviews_are_refused),
        cmocka_unit_test(declared_aliases_are_allowed_and_honoured),
        cmocka_unit_test(a_repeated_launch_neither_compiles_nor_allocates),
        cmocka_unit_test(one_queue_can_wait_for_another),
        cmocka_unit_test(host_threads_each_get_their_own_result),
        cmocka_unit_test(inside_the_users_own_openmp_region),
    };
    return test_run_on_device(tests, COUNT(tests));
}
