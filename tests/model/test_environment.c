/* A kernel's answer does not depend on its caller's floating-point environment or stack. */
#include "environment_kernels.h"
#include "hostile.h"
#include "support.h"

#include <omp.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { N = 300000, SMALL_STACK = 128 << 10 };

static bool flushes(void)
{
    volatile double tiny = 0x1p-1060;
    return !(tiny > 0);
}

static void assert_sensitive_results(pith_view *const results[3], double sum)
{
    const double expected[] = {0x1.5555555555555p-2, 0x1p-1041, INFINITY};
    for (int k = 0; k < 3; ++k) {
        const double *got = test_read(results[k]);
        for (int i = 0; i < N; ++i)
            assert_same(got[i], expected[k]);
    }
    assert_same(sum, 0x1.5555555555555p-2 * 1024);
}

/* The device is opened, and its kernels compiled, in that environment too. */
static void the_callers_environment_reaches_no_kernel(void **state)
{
    (void)state;
    pith_device *device;
    pith_view *x, *results[3];
    double sum;
    become_hostile();
    const int raised = fetestexcept(FE_ALL_EXCEPT), traps = fegetexcept();
    assert_ok(pith_device_open(NULL, &device));
    pith_queue *queue = pith_device_queue(device);
    assert_ok(pith_view_create(device, "x", PITH_F64, PITH_SHAPE(N), &x));
    assert_ok(pith_vector_fill(queue, test_keep(x), PITH_REAL(1)));
    for (int k = 0; k < 3; ++k) {
        assert_ok(pith_view_create(device, "result", PITH_F64, PITH_SHAPE(N), &results[k]));
        test_keep(results[k]);
    }
    assert_ok(sensitive(queue, pith_range(0, N), x, results[0], results[1], results[2]));
    assert_ok(sum_of_thirds(queue, pith_range(0, 1024), &sum, x));
    const bool unchanged =
        fegetround() == FE_UPWARD && fetestexcept(FE_ALL_EXCEPT) == raised && fegetexcept() == traps;
    const volatile bool still_flushes = flushes();
    fesetenv(FE_DFL_ENV);
    pith_device_close(device);
    assert_true(unchanged && still_flushes);
    assert_sensitive_results(results, sum);
}

/* Their busy threads make Pith hand them its work. */
static void nor_does_that_of_the_programs_openmp_threads(void **state)
{
    (void)state;
    pith_view *x = test_view(PITH_F64, PITH_SHAPE(N), NULL), *results[3];
    for (int k = 0; k < 3; ++k)
        results[k] = test_view(PITH_F64, PITH_SHAPE(N), NULL);
    assert_ok(pith_vector_fill(test_queue, x, PITH_REAL(1)));
    for (int round = 0; round < (test_backend_is("openmp") ? 30 : 1); ++round) {
#pragma omp parallel
        {
            for (const double start = omp_get_wtime(); omp_get_wtime() < start + 0.01;)
                continue;
            if (omp_get_thread_num() > 0)
                become_hostile();
        }
        assert_ok(sensitive(test_queue, pith_range(0, N), x, results[0], results[1], results[2]));
        int changed = 0;
#pragma omp parallel reduction(+ : changed)
        {
            changed += omp_get_thread_num() > 0 && fegetround() != FE_UPWARD;
            fesetenv(FE_DFL_ENV);
        }
        assert_int_equal(changed, 0);
    }
    double sum;
    assert_ok(sum_of_thirds(test_queue, pith_range(0, 1024), &sum, x));
    assert_sensitive_results(results, sum);
}

static void a_kernel_raises_no_flag_of_the_callers(void **state)
{
    (void)state;
    pith_view *x = test_view(PITH_F64, PITH_SHAPE(1), (double[]){1});
    double sum;
    feclearexcept(FE_ALL_EXCEPT);
    assert_ok(sum_of_thirds(test_queue, pith_range(0, 1), &sum, x));
    assert_int_equal(fetestexcept(FE_ALL_EXCEPT), 0);
}

static void assert_tables(pith_view *z, int64_t count)
{
    const int64_t *got = test_read(z);
    for (pith_index i = 0; i < pith_view_describe(z)->count; ++i)
        assert_int_equal(got[i], i + count * (count - 1) / 2);
}

/* A block of a reduction has 256 threads, which a CPU's OpenCL driver keeps on one stack. */
static void large_private_arrays(void **state)
{
    (void)state;
    pith_view *z = test_view(PITH_I64, PITH_SHAPE(1024), NULL);
    assert_ok(large_range(test_queue, pith_range(0, 1024), 3, z));
    assert_tables(z, LARGE);

    int64_t sum;
    const pith_status status = large_reduction(test_queue, pith_range(0, 300), &sum, 3);
    if (status && test_backend_is("opencl") && !pith_device_describe(test_device)->is_gpu) {
        assert_fails(PITH_ERROR_MEMORY, status, "large_reduction: its variables take 32");
    } else {
        assert_ok(status);
        assert_int_equal(sum, 300L * LARGE * (LARGE - 1) / 2);
    }
}

static void arrays_larger_than_a_threads_stack(void **state)
{
    (void)state;
    const int64_t count = test_backend_is("opencl") || test_backend_is("cuda") ? 1 << 6 : HUGE_ON_CPU;
    pith_view *z = test_view(PITH_I64, PITH_SHAPE(8), NULL),
              *by_teams = test_view(PITH_I64, PITH_SHAPE(4), NULL);
    assert_ok(huge_range(test_queue, pith_range(0, 8), 3, z));
    assert_tables(z, count);
    assert_ok(huge_league(test_queue, pith_league(4, 2), 3, by_teams));
    assert_tables(by_teams, count);
}

static void *open_and_launch(void *result)
{
    pith_device *device;
    pith_view **z = result;
    if (pith_device_open(NULL, &device))
        return NULL;
    const bool launched = !pith_view_create(device, "z", PITH_I64, PITH_SHAPE(600), z) &&
                          !large_range(pith_device_queue(device), pith_range(0, 600), 5, *z);
    pith_device_close(device);
    return launched ? result : NULL;
}

static void a_caller_with_a_small_stack(void **state)
{
    (void)state;
    pthread_attr_t small;
    pthread_t thread;
    pith_view *z = NULL;
    void *returned = NULL;
    assert_false(pthread_attr_init(&small) || pthread_attr_setstacksize(&small, SMALL_STACK) ||
                 pthread_create(&thread, &small, open_and_launch, &z) || pthread_join(thread, &returned));
    pthread_attr_destroy(&small);
    assert_non_null(returned);
    assert_tables(test_keep(z), LARGE);
}

int main(void)
{
    setenv("KMP_INHERIT_FP_CONTROL", "false", 1); /* or LLVM's OpenMP resets its threads in each region */
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_callers_environment_reaches_no_kernel),
        cmocka_unit_test(a_kernel_raises_no_flag_of_the_callers),
        cmocka_unit_test(a_caller_with_a_small_stack),
        cmocka_unit_test(large_private_arrays),
        cmocka_unit_test(arrays_larger_than_a_threads_stack),
        cmocka_unit_test(nor_does_that_of_the_programs_openmp_threads),
        cmocka_unit_test(arrays_larger_than_a_threads_stack), /* on those threads */
    };
    return test_run_on_device(tests, COUNT(tests));
}
