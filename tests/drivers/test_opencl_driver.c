/* The opencl back end on devices that lack what OpenCL makes optional, and after faults. */
#include "apart.h"
#include "kernels.h"
#include "mock_opencl.h"

#include <stdlib.h>
#include <string.h>

static mock_opencl_state *driver;
static int answers;

static int install_stand_in(void **state)
{
    (void)state;
    int count;
    assert_ok(pith_opencl_count(&count));
    driver = install_mock_opencl();
    return unsetenv("PITH_DEVICE") || setenv("PITH_CACHE_MAX_MIB", "0", true) ||
           setenv("CUDA_VISIBLE_DEVICES", "", true);
}

static int release_all(void **state)
{
    (void)state;
    test_release_kept();
    pith_device_close(test_device);
    return 0;
}

#define mock_test(function) cmocka_unit_test_setup_teardown(function, install_stand_in, release_all)

static void answer(cl_device_info which, const void *value, size_t bytes)
{
    driver->answers[answers].which = which;
    driver->answers[answers].value = value;
    driver->answers[answers++].bytes = bytes;
}

static void answer_text(cl_device_info which, const char *text)
{
    answer(which, text, strlen(text) + 1);
}

static void open_device(void)
{
    assert_ok(pith_device_open("opencl", &test_device));
    test_queue = pith_device_queue(test_device);
}

static void assert_launch_works(void)
{
    pith_view *x = test_view(PITH_I32, PITH_SHAPE(1), NULL);
    assert_ok(bump(test_queue, pith_range(0, 1), 1, x));
    assert_int_equal(*(int32_t *)test_read(x), 1);
}

static void without_doubles_or_wide_atomics_the_rest_runs(void **state)
{
    (void)state;
    answer_text(CL_DEVICE_EXTENSIONS, "cl_khr_global_int32_base_atomics");
    driver->preamble = "#undef cl_khr_fp64\n#define double @\n";
    open_device();

    float sum;
    pith_loc_f32 most;
    pith_view *shared = test_view(PITH_F32, PITH_SHAPE(1), NULL);
    assert_ok(single_only(test_queue, pith_range(0, 10), &sum, &most, shared));
    assert_same(sum, 44);
    assert_int_equal(most.index, 9);
    assert_same(*(float *)test_read(shared), 45);

    assert_fails(PITH_ERROR_UNAVAILABLE, open_double(test_queue, pith_range(0, 1), NULL),
                 "open_double needs double precision");
    assert_fails(PITH_ERROR_UNAVAILABLE, hidden_double(test_queue, pith_range(0, 1), shared),
                 "kernels.h:34, which");
    assert_fails(PITH_ERROR_UNAVAILABLE,
                 wide_atomic(test_queue, pith_range(0, 1), test_view(PITH_I64, PITH_SHAPE(1), NULL)),
                 "wide_atomic needs 64-bit atomics");
}

static void such_a_gpu_is_not_the_default(void **state)
{
    (void)state;
    static const cl_device_type gpu = CL_DEVICE_TYPE_GPU;
    answer(CL_DEVICE_TYPE, &gpu, sizeof gpu);
    assert_ok(pith_device_open(NULL, &test_device));
    assert_true(test_backend_is("opencl"));
    pith_device_close(test_device);
    answer_text(CL_DEVICE_EXTENSIONS, "cl_khr_int64_base_atomics cl_khr_int64_extended_atomics");
    assert_ok(pith_device_open(NULL, &test_device));
    assert_true(test_backend_is("openmp"));
}

static void assert_refused(const char *cause)
{
    assert_fails(PITH_ERROR_UNAVAILABLE, pith_device_open("opencl", &test_device), cause);
    memset(driver->answers, 0, sizeof driver->answers);
    answers = 0;
}

static void a_device_that_can_run_nothing_is_refused(void **state)
{
    (void)state;
    static const size_t narrow[] = {128, 128, 128};
    static const cl_bool no = CL_FALSE;
    answer_text(CL_DEVICE_VERSION, "OpenCL 1.1 of old");
    assert_refused("lacks OpenCL 1.2");
    answer(CL_DEVICE_MAX_WORK_ITEM_SIZES, narrow, sizeof narrow);
    assert_refused("lacks work-groups of 256");
    answer(CL_DEVICE_MAX_WORK_GROUP_SIZE, narrow, sizeof *narrow);
    assert_refused("lacks work-groups of 256");
    answer(CL_DEVICE_COMPILER_AVAILABLE, &no, sizeof no);
    assert_refused("lacks a compiler");
    answer(CL_DEVICE_ENDIAN_LITTLE, &no, sizeof no);
    assert_refused("lacks little-endian memory");
    answer_text(CL_DEVICE_PROFILE, "EMBEDDED_PROFILE");
    answer_text(CL_DEVICE_EXTENSIONS, "");
    assert_refused("lacks 64-bit integers");
}

static void a_compiler_that_is_not_clang_is_named(void **state)
{
    (void)state;
    driver->preamble = "#define overloadable\n";
    open_device();
    assert_fails(PITH_ERROR_UNAVAILABLE,
                 add_up(test_queue, pith_range(0, 1), NULL, test_view(PITH_I32, PITH_SHAPE(1), NULL)),
                 "lacks clang's overloading");
}

static void a_devices_limits_are_named(void **state)
{
    (void)state;
    static const cl_ulong largest = 32 << 20;
    static char long_name[1000];
    memset(long_name, 'x', sizeof long_name - 1);
    driver->argument_bytes = 1024;
    answer(CL_DEVICE_MAX_PARAMETER_SIZE, &driver->argument_bytes, sizeof driver->argument_bytes);
    answer(CL_DEVICE_MAX_MEM_ALLOC_SIZE, &largest, sizeof largest);
    answer_text(CL_DEVICE_NAME, long_name);
    open_device();
    assert_memory_equal(pith_device_describe(test_device)->model, long_name, 100);

    pith_view *view;
    assert_fails(PITH_ERROR_MEMORY, pith_view_create(test_device, "", PITH_U8, PITH_SHAPE(33 << 20), &view),
                 "in one buffer");
    assert_fails(
        PITH_ERROR_UNAVAILABLE,
        take_bulky(test_queue, pith_range(0, 1), (bulky){0}, test_view(PITH_I32, PITH_SHAPE(1), NULL)),
        "has room for 1024");
}

/* Here a release is the first to hear of the fault, and the driver tells of it only once. */
static void a_fault_is_reported_until_the_device_is_opened_again(void **state)
{
    (void)state;
    pith_view *view;
    pith_queue *queue;
    int32_t value;
    open_device();
    pith_view *x = test_view(PITH_I32, PITH_SHAPE(1), NULL);
    assert_ok(pith_view_create(test_device, "", PITH_U8, PITH_SHAPE(1), &view));
    driver->next_wait = CL_OUT_OF_RESOURCES;
    pith_view_release(view);
#define assert_lost(call) assert_fails(PITH_ERROR_DEVICE, call, "failed in OpenCL: out of resources")
    assert_lost(pith_queue_fence(test_queue));
    assert_lost(pith_device_fence(test_device));
    assert_lost(bump(test_queue, pith_range(0, 1), 1, x));
    assert_lost(pith_view_read(x, PITH_I32, 1, &value));
    assert_lost(pith_view_create(test_device, "", PITH_U8, PITH_SHAPE(1), &view));
    assert_lost(pith_queue_create(test_device, &queue));

    release_all(NULL);
    open_device();
    assert_launch_works();
    assert_int_equal(driver->binaries, 0); /* since the cache is off */
}

static void queued_work_is_started(void **state)
{
    (void)state;
    open_device();
    pith_view *x = test_view(PITH_I32, PITH_SHAPE(1), NULL), *y = test_view(PITH_I32, PITH_SHAPE(1), NULL);
    driver->flushes = 0;
    assert_ok(bump(test_queue, pith_range(0, 1), 1, x));
    assert_int_equal(driver->flushes, 1);
    assert_ok(pith_copy(test_queue, y, x));
    assert_int_equal(driver->flushes, 2);
}

static void two_queues_take_turns_on_one_buffer(void **state)
{
    (void)state;
    pith_queue *other;
    open_device();
    assert_ok(pith_queue_create(test_device, &other));
    pith_view *x = test_view(PITH_I32, PITH_SHAPE(2), NULL);
    pith_view *first = test_slice(x, PITH_SLICES(pith_at(0))),
              *second = test_slice(x, PITH_SLICES(pith_at(1)));
    assert_ok(bump(test_queue, pith_range(0, 1), 1, first));
    assert_int_equal(driver->barriers, 0);
    assert_ok(bump(other, pith_range(0, 1), 1, second));
    assert_ok(bump(other, pith_range(0, 1), 1, second));
    assert_int_equal(driver->barriers, 1);
    pith_queue_destroy(other);
    assert_ok(bump(test_queue, pith_range(0, 1), 1, first));
    assert_memory_equal(test_read(x), ((int32_t[]){2, 2}), 8);
}

static void use_after_fork(void *x)
{
    int32_t value;
    assert_fails(PITH_ERROR_UNAVAILABLE, bump(test_queue, pith_range(0, 1), 1, x), "forked");
    assert_fails(PITH_ERROR_UNAVAILABLE, pith_view_read(x, PITH_I32, 1, &value), "forked");
    release_all(NULL);
    assert_fails(PITH_ERROR_UNAVAILABLE, pith_device_open("opencl", &test_device), "forked");
}

static void a_forked_child_is_refused_and_does_not_hang(void **state)
{
    (void)state;
    open_device();
    assert_launch_works();
    assert_int_equal(wait_for_child(start_child(use_after_fork, test_view(PITH_I32, PITH_SHAPE(1), NULL))),
                     0);
    assert_launch_works();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        mock_test(without_doubles_or_wide_atomics_the_rest_runs),
        mock_test(such_a_gpu_is_not_the_default),
        mock_test(a_device_that_can_run_nothing_is_refused),
        mock_test(a_compiler_that_is_not_clang_is_named),
        mock_test(a_devices_limits_are_named),
        mock_test(a_fault_is_reported_until_the_device_is_opened_again),
        mock_test(queued_work_is_started),
        mock_test(two_queues_take_turns_on_one_buffer),
        mock_test(a_forked_child_is_refused_and_does_not_hang),
    };
    return is_present("opencl") ? run_tests_apart(tests, COUNT(tests)) : TEST_SKIPPED;
}
