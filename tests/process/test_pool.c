/* The threads of openmp: after a fork, when one has no core, and under an affinity. */
#include "drivers/apart.h"
#include "drivers/kernels.h"

#include <dirent.h>
#include <omp.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { N = 1 << 21, MOST_THREADS = 256 };

static pith_view *x;

static int open_two_threads(void **state)
{
    (void)state;
    assert_ok(pith_device_open_with("openmp", &(pith_device_options){.threads = 2}, &test_device));
    test_queue = pith_device_queue(test_device);
    return 0;
}

static int close_device(void **state)
{
    (void)state;
    test_release_kept();
    pith_device_close(test_device);
    return 0;
}

#define pool_test(function) cmocka_unit_test_setup_teardown(function, open_two_threads, close_device)

static void assert_launches_work(void *unused)
{
    (void)unused;
    int64_t before, after;
    x = x ? x : test_view(PITH_I32, PITH_SHAPE(N), NULL);
    assert_ok(add_up(test_queue, pith_range(0, N), &before, x));
    assert_ok(bump(test_queue, pith_range(0, N), 1, x));
    assert_ok(bump(test_queue, pith_static(pith_range(0, N), 5000), 1, x));
    assert_ok(bump(test_queue, pith_dynamic(pith_range(0, N), 5000), 1, x));
    assert_ok(add_up(test_queue, pith_range(0, N), &after, x));
    assert_int_equal(after - before, 3 * N);
}

/* The other threads of this process. */
static int list_threads(pid_t threads[MOST_THREADS])
{
    int count = 0;
    DIR *tasks = opendir("/proc/self/task");
    assert_non_null(tasks);
    for (const struct dirent *each; count < MOST_THREADS && (each = readdir(tasks));) {
        threads[count] = (pid_t)strtol(each->d_name, NULL, 10);
        count += threads[count] > 0 && threads[count] != gettid();
    }
    closedir(tasks);
    return count;
}

static pid_t start_the_worker(void)
{
    pid_t threads[MOST_THREADS] = {0};
    if (omp_get_num_procs() < 2)
        skip();
    assert_launches_work(NULL);
    assert_int_equal(list_threads(threads), 1);
    return threads[0];
}

static void start_a_worker_again(void *unused)
{
    (void)unused;
    start_the_worker();
}

static void a_forked_child_has_threads_of_its_own(void **state)
{
    (void)state;
    start_the_worker();
    assert_int_equal(wait_for_child(start_child(start_a_worker_again, NULL)), 0);
    assert_launches_work(NULL);
}

static void even_if_the_parent_used_openmps(void **state)
{
    (void)state;
    for (int round = 0; round < 10; ++round) {
#pragma omp parallel num_threads(2)
        for (const double start = omp_get_wtime(); omp_get_wtime() < start + 0.01;)
            continue;
        assert_launches_work(NULL);
    }
    assert_int_equal(wait_for_child(start_child(assert_launches_work, NULL)), 0);
}

static atomic_bool stopping;

static void take_locks(void *unused)
{
    (void)unused;
    assert_ok(pith_device_fence(pith_host()));
    assert_int_not_equal(PITH_TYPE(bulky), 0);
}

static void *keep_taking_locks(void *unused)
{
    while (!stopping)
        take_locks(unused);
    return NULL;
}

static void or_another_of_its_threads_held_a_lock(void **state)
{
    (void)state;
    pthread_t other;
    take_locks(NULL);
    assert_false(pthread_create(&other, NULL, keep_taking_locks, NULL));
    bool passed = true;
    for (int child = 0; child < 50 && passed; ++child)
        passed = wait_for_child(start_child(take_locks, NULL)) == 0;
    stopping = true;
    pthread_join(other, NULL);
    assert_true(passed);
}

static atomic_bool held;

static void hold_thread(int signal)
{
    (void)signal;
    for (held = true; !stopping;)
        poll(NULL, 0, 1);
}

/* A signal's handler keeps it away, as a busy machine would. */
static void no_launch_waits_for_a_worker_that_has_no_core(void **state)
{
    (void)state;
    const pid_t worker = start_the_worker();
    signal(SIGPROF, hold_thread);
    assert_false(tgkill(getpid(), worker, SIGPROF));
    while (!held)
        usleep(1000);
    alarm(60);
    for (int round = 0; round < 3; ++round)
        assert_launches_work(NULL);
    stopping = true;
    assert_launches_work(NULL);
}

static void one_core_gets_no_worker(void **state)
{
    (void)state;
    pid_t threads[MOST_THREADS];
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    assert_false(sched_setaffinity(0, sizeof one, &one));
    assert_launches_work(NULL);
    assert_int_equal(list_threads(threads), 0);
}

static void *launch_and_end(void *unused)
{
    assert_launches_work(unused);
    return NULL;
}

static void workers_end_with_their_thread(void **state)
{
    (void)state;
    pid_t threads[MOST_THREADS];
    pthread_t other;
    assert_false(pthread_create(&other, NULL, launch_and_end, NULL) || pthread_join(other, NULL));
    alarm(60);
    while (list_threads(threads) > 0) /* a joined thread stays listed for a moment */
        usleep(1000);
}

static void the_programs_signals_stay_with_its_own_threads(void **state)
{
    (void)state;
    sigset_t wanted;
    start_the_worker();
    sigemptyset(&wanted);
    sigaddset(&wanted, SIGTERM);
    assert_false(pthread_sigmask(SIG_BLOCK, &wanted, NULL) || kill(getpid(), SIGTERM));
    usleep(20000);
    assert_int_equal(sigtimedwait(&wanted, NULL, &(struct timespec){0}), SIGTERM);
}

/* OpenMP has bound this thread to the first place, and a new one would inherit that. */
static void a_worker_takes_the_next_place(void **state)
{
    (void)state;
    cpu_set_t cpus;
    int place;
    if (omp_get_num_places() < 2)
        skip();
    assert_false(sched_getaffinity(start_the_worker(), sizeof cpus, &cpus));
    assert_int_equal(CPU_COUNT(&cpus), 1);
    omp_get_place_proc_ids(0, &place);
    assert_false(CPU_ISSET((size_t)place, &cpus));
}

int main(int argc, char **argv)
{
    const struct CMUnitTest bound[] = {pool_test(a_worker_takes_the_next_place)};
    const struct CMUnitTest tests[] = {
        pool_test(a_forked_child_has_threads_of_its_own),
        pool_test(even_if_the_parent_used_openmps),
        pool_test(or_another_of_its_threads_held_a_lock),
        pool_test(no_launch_waits_for_a_worker_that_has_no_core),
        pool_test(one_core_gets_no_worker),
        pool_test(workers_end_with_their_thread),
        pool_test(the_programs_signals_stay_with_its_own_threads),
    };
    if (argc > 1 && strcmp(argv[1], "bound") == 0)
        return cmocka_run_group_tests(bound, NULL, NULL);
    return run_tests_apart(tests, COUNT(tests));
}
