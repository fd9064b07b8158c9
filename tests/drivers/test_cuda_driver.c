/* The cuda back end on drivers, compilers and GPUs of other ages, and after faults, through stand-ins. */
#include "apart.h"
#include "kernels.h"
#include "mock_cuda.h"
#include "mock_nvrtc.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>

static mock_cuda_state *driver;
static mock_nvrtc_state *nvrtc_12, *nvrtc_13;

/* As the caller's own CUDA code would use the driver. */
static CUresult (*get_context)(CUcontext *), (*set_context)(CUcontext);

static pith_view *x;

static int install_stand_ins(void **state)
{
    (void)state;
    driver = find_symbol(MOCK_CUDA, "mock_cuda");
    nvrtc_12 = find_symbol(MOCK_NVRTC_12, "mock_nvrtc");
    nvrtc_13 = find_symbol(MOCK_NVRTC_13, "mock_nvrtc");
    *(void **)&get_context = find_symbol(MOCK_CUDA, "cuCtxGetCurrent");
    *(void **)&set_context = find_symbol(MOCK_CUDA, "cuCtxSetCurrent");
    return unsetenv("PITH_NVRTC") || setenv("PITH_CACHE_MAX_MIB", "0", true);
}

/* Whatever happened, everything can be released. */
static int release_all(void **state)
{
    (void)state;
    test_release_kept();
    pith_device_close(test_device);
    return driver->live;
}

#define mock_test(function) cmocka_unit_test_setup_teardown(function, install_stand_ins, release_all)

static void open_gpu(const char *name)
{
    assert_ok(pith_device_open(name, &test_device));
    test_queue = pith_device_queue(test_device);
    x = test_view(PITH_I32, PITH_SHAPE(4), NULL);
}

static pith_status launch(pith_queue *queue)
{
    return bump(queue, pith_range(0, 4), 1, x);
}

static void assert_runs(const char *name, const char *image)
{
    open_gpu(name);
    assert_ok(launch(test_queue));
    assert_string_equal(driver->image, image);
}

static void assert_absent(const char *cause)
{
    int count;
    assert_fails(PITH_ERROR_UNAVAILABLE, pith_device_count("cuda", &count), cause);
    assert_fails(PITH_ERROR_UNAVAILABLE, pith_device_open("cuda", &test_device), cause);
}

/* ---- Versions ---- */

static void the_newest_compiler_makes_machine_code(void **state)
{
    (void)state;
    assert_runs("cuda", "13.0 cubin sm_90");
    assert_true(driver->early);
}

static void an_old_driver_is_refused(void **state)
{
    (void)state;
    driver->version = 11080;
    assert_absent("driver is for CUDA 11.8, and Pith needs 12.0");
}

static void an_old_gpu_is_refused(void **state)
{
    (void)state;
    driver->architectures[0] = 61;
    assert_absent("the GPU is sm_61, and Pith needs sm_70");
}

static void an_old_gpu_does_not_hide_a_new_one(void **state)
{
    (void)state;
    driver->architectures[0] = 61;
    driver->architectures[1] = 86;
    assert_fails(PITH_ERROR_UNAVAILABLE, pith_device_open("cuda", &test_device), "cuda:0: the GPU is sm_61");
    assert_runs("cuda:1", "13.0 cubin sm_86");
    assert_false(driver->early);
}

static void a_gpu_that_nvrtc_dropped_gets_an_earlier_one(void **state)
{
    (void)state;
    driver->architectures[0] = 70;
    assert_runs("cuda", "12.0 cubin sm_70");
}

static void or_is_refused_if_there_is_none(void **state)
{
    (void)state;
    driver->architectures[0] = 70;
    nvrtc_12->architectures[0] = 75;
    assert_absent("NVRTC 13.0 no longer compiles for sm_70");
}

static void a_toolkit_newer_than_the_driver(void **state)
{
    (void)state;
    driver->version = 12020;
    nvrtc_12->minor = 8;
    assert_runs("cuda", "12.8 cubin sm_90");
}

static void a_gpu_newer_than_nvrtc_gets_ptx(void **state)
{
    (void)state;
    driver->architectures[0] = 120;
    assert_runs("cuda", "13.0 ptx compute_90");
}

static void ptx_newer_than_the_driver_is_refused(void **state)
{
    (void)state;
    driver->architectures[0] = 89;
    nvrtc_13->minor = 2;
    assert_absent("NVRTC 13.2 has no machine code for sm_89, and a driver for CUDA 13.0 cannot read its PTX");
}

static void a_named_nvrtc_may_be_too_new(void **state)
{
    (void)state;
    driver->version = 12040;
    setenv("PITH_NVRTC", MOCK_NVRTC_13, true);
    assert_absent("PITH_NVRTC names NVRTC 13.0, whose code a driver for CUDA 12 cannot run");
}

static void or_too_old(void **state)
{
    (void)state;
    nvrtc_12->major = 11;
    setenv("PITH_NVRTC", MOCK_NVRTC_12, true);
    assert_absent("PITH_NVRTC names NVRTC 11.0, and Pith needs 12.0");
}

static void a_compilers_failure_is_not_always_the_kernels(void **state)
{
    (void)state;
    open_gpu("cuda");
    nvrtc_13->result = NVRTC_ERROR_COMPILATION;
    assert_fails(PITH_ERROR_COMPILE, launch(test_queue), "13.0 log");
    nvrtc_13->result = NVRTC_ERROR_OUT_OF_MEMORY;
    assert_fails(PITH_ERROR_MEMORY, launch(test_queue), "bump");
    nvrtc_13->result = NVRTC_SUCCESS;
    assert_ok(launch(test_queue));
}

/* ---- Limits and faults ---- */

static void a_range_past_the_grids_limits_is_split(void **state)
{
    (void)state;
    open_gpu("cuda");
    assert_ok(bump(test_queue, pith_range(0, 1L << 42), 0, x));
    assert_true(driver->launches > 1);
}

static void after_a_fault_every_call_gives_its_cause(void **state)
{
    (void)state;
    pith_queue *queue, *another;
    pith_device *again;
    pith_view *view;
    pith_device_usage usage;
    int32_t values[4];
    int64_t sum;
    open_gpu("cuda");
    assert_ok(pith_queue_create(test_device, &queue));
    assert_ok(launch(queue));

    driver->fault = CUDA_ERROR_ILLEGAL_ADDRESS;
#define assert_lost(call) \
    assert_fails(PITH_ERROR_DEVICE, call, "a kernel failed on the GPU: an illegal memory")
    assert_lost(pith_queue_fence(queue));
    assert_lost(pith_device_fence(test_device));
    assert_lost(launch(test_queue));
    assert_lost(add_up(test_queue, pith_range(0, 4), &sum, x));
    assert_lost(pith_view_read(x, PITH_I32, 4, values));
    assert_lost(pith_view_create(test_device, "small", PITH_U8, PITH_SHAPE(1), &view));
    assert_lost(pith_view_create(test_device, "large", PITH_U8, PITH_SHAPE(1 << 28), &view));
    assert_lost(pith_view_wrap(test_device, "theirs", PITH_I32, PITH_SHAPE(4), NULL, values, &view));
    assert_lost(pith_device_get_usage(test_device, &usage));
    assert_lost(pith_queue_create(test_device, &another));
    assert_lost(pith_queue_after(queue, test_queue));
    assert_lost(pith_device_open("cuda", &again));
    pith_queue_destroy(queue);
}

static void use_after_fork(void *unused)
{
    (void)unused;
    const int live = driver->live, waits = driver->waits;
    assert_fails(PITH_ERROR_UNAVAILABLE, launch(test_queue), "forked");
    assert_fails(PITH_ERROR_UNAVAILABLE, pith_queue_fence(test_queue), "forked");
    assert_fails(PITH_ERROR_UNAVAILABLE, pith_device_get_usage(test_device, &(pith_device_usage){0}),
                 "forked");
    assert_int_equal(release_all(NULL), live);
    assert_true(driver->launches == 1 && driver->waits == waits);
    assert_absent("forked");
}

static void a_forked_child_never_reaches_the_driver(void **state)
{
    (void)state;
    open_gpu("cuda");
    assert_ok(launch(test_queue));
    assert_int_equal(wait_for_child(start_child(use_after_fork, NULL)), 0);
    assert_ok(launch(test_queue));
}

/* ---- Beside the caller's own CUDA code ---- */

static void *launch_from_a_thread(void *status)
{
    *(pith_status *)status = launch(test_queue);
    return NULL;
}

static void the_callers_context_stays_current(void **state)
{
    (void)state;
    pith_device *first;
    CUcontext theirs, current;
    driver->architectures[1] = 90;
    assert_ok(pith_device_open("cuda:0", &first));
    get_context(&theirs);
    assert_runs("cuda:1", "13.0 cubin sm_90");
    assert_ok(pith_device_fence(test_device));
    get_context(&current);
    assert_ptr_equal(current, theirs);

    void *stream;
    pith_queue *queue;
    assert_ok(pith_queue_cuda_stream(pith_device_queue(first), &stream));
    assert_fails(PITH_ERROR_ARGUMENT, pith_queue_wrap_cuda(test_device, stream, &queue), "does not belong");
    assert_fails(PITH_ERROR_ARGUMENT, pith_queue_wrap_cuda(test_device, CU_STREAM_PER_THREAD, &queue),
                 "cudaStreamPerThread");

    pthread_t thread;
    pith_status status = PITH_ERROR_DEVICE;
    assert_false(pthread_create(&thread, NULL, launch_from_a_thread, &status) || pthread_join(thread, NULL));
    assert_ok(status);
    set_context(NULL);
    pith_device_close(first);
}

static void a_graph_takes_only_what_it_can_replay(void **state)
{
    (void)state;
    void *stream;
    pith_queue *queue;
    open_gpu("cuda");
    pith_view *sum = test_view(PITH_I64, PITH_SHAPE(1), NULL);
    assert_ok(pith_queue_cuda_stream(test_queue, &stream));
    driver->capturing = stream;
    assert_ok(launch(test_queue));
    assert_fails(PITH_ERROR_ARGUMENT, add_up_into(test_queue, pith_range(0, 4), sum, x),
                 "add_up needs work space");
    assert_fails(PITH_ERROR_ARGUMENT, insist(test_queue, pith_range(0, 4), x), "a CUDA graph cannot capture");
    assert_fails(PITH_ERROR_ARGUMENT, pith_sort(test_queue, x), "a CUDA graph cannot capture");
    assert_fails(PITH_ERROR_ARGUMENT, pith_queue_wrap_cuda(test_device, stream, &queue), "making a queue");
    assert_int_equal(driver->launches, 1);
    driver->capturing = NULL;
    assert_ok(add_up_into(test_queue, pith_range(0, 4), sum, x));
}

static void a_sequence_is_one_graph_whose_nodes_take_new_values(void **state)
{
    (void)state;
    pith_sequence *sequence;
    open_gpu("cuda");
    pith_view *sum = test_view(PITH_I64, PITH_SHAPE(1), NULL);
    assert_ok(pith_sequence_begin(test_queue));
    assert_ok(launch(test_queue));
    assert_ok(add_up_into(test_queue, pith_range(0, 4), sum, x));
    assert_ok(pith_sequence_end(test_queue, &sequence));
    for (pith_index distance = 1; distance >= 0; --distance) {
        assert_ok(pith_sequence_set(sequence, "distance", PITH_I64, &distance));
        assert_ok(pith_sequence_replay(test_queue, sequence));
    }
    assert_int_equal(driver->launches, 0);
    assert_int_equal(driver->graph_launches, 2);
    assert_int_equal(driver->node_changes, 1);
    pith_sequence_destroy(sequence);
}

/* The edges that a replay has added to graphs. */
static int edges_of_replay(pith_sequence *sequence)
{
    const int before = driver->edges;
    assert_ok(pith_sequence_replay(test_queue, sequence));
    return driver->edges - before;
}

/* The first two copies are independent, and the third waits for both, until a new value makes a line of them.
 */
static void independent_kernels_run_side_by_side(void **state)
{
    (void)state;
    pith_sequence *sequence;
    open_gpu("cuda");
    pith_view *grid = test_view(PITH_I32, PITH_SHAPE(50, 16), NULL),
              *sum = test_view(PITH_I64, PITH_SHAPE(1), NULL);
    assert_ok(pith_sequence_begin(test_queue));
    assert_ok(copy_across(test_queue, pith_range_2d(0, 50, 0, 2), 2, grid));
    assert_ok(copy_across(test_queue, pith_range_2d(0, 50, 6, 8), 2, grid));
    assert_ok(copy_across(test_queue, pith_range_2d(0, 50, 7, 8), 2, grid));
    assert_ok(add_up_into(test_queue, pith_range(0, 4), sum, x));
    assert_ok(pith_sequence_end(test_queue, &sequence));
    assert_int_equal(edges_of_replay(sequence), 3);
    assert_int_equal(driver->joins, 1);

    /* The first reads columns 4 and 5, and then 5 and 6. */
    assert_ok(pith_sequence_set(sequence, "across", PITH_I32, &(int32_t){4}));
    assert_int_equal(edges_of_replay(sequence), 0);
    assert_ok(pith_sequence_set(sequence, "across", PITH_I32, &(int32_t){5}));
    assert_int_equal(edges_of_replay(sequence), 3);
    assert_int_equal(driver->joins, 1);
    pith_sequence_destroy(sequence);
}

/* The driver need not read pageable memory until the stream gets to it. */
static void an_upload_has_read_its_source(void **state)
{
    (void)state;
    pith_view *source;
    int32_t *values;
    open_gpu("cuda");
    assert_ok(pith_view_mirror(x, pith_host(), &source));
    assert_ok(pith_view_host_pointer(test_keep(source), (void **)&values));
    values[3] = 7;
    assert_ok(pith_copy(test_queue, x, source));
    values[3] = 8;
    assert_int_equal(((int32_t *)test_read(x))[3], 7);
}

static void each_error_that_ends_cuda_says_so(void **state)
{
    (void)state;
    static const CUresult lasting[] = {226, 700, 702, 710, 714, 719, 721, 810, 911};
    open_gpu("cuda");
    for (size_t k = 0; k < COUNT(lasting); ++k) {
        driver->fault = lasting[k];
        assert_fails(PITH_ERROR_DEVICE, pith_queue_fence(test_queue), "CUDA cannot go on in this process");
    }
    driver->fault = 720;
    assert_fails(PITH_ERROR_DEVICE, pith_queue_fence(test_queue), "CUDA failed to wait");
}

/* NVRTC will open this name, which is on no search path. */
static void a_named_nvrtc_finds_its_builtins(void **state)
{
    (void)state;
    static const char builtins[] = "libnvrtc-builtins.so.13.0";
    assert_null(dlopen(builtins, RTLD_LAZY | RTLD_NOLOAD));
    setenv("PITH_NVRTC", MOCK_NVRTC_13, true);
    open_gpu("cuda");
    assert_non_null(dlsym(dlopen(builtins, RTLD_LAZY | RTLD_NOLOAD), "mock_nvrtc"));
}

/* The slice begins on a multiple of 16 bytes, but neither its buffer nor its offset does. */
static void wide_loads_need_an_aligned_buffer(void **state)
{
    (void)state;
    enum { N = 1 << 22 };
    open_gpu("cuda");
    pith_view *from = test_view(PITH_I32, PITH_SHAPE(N + 4), NULL),
              *to = test_view(PITH_I32, PITH_SHAPE(N), NULL), *wrapped;
    assert_ok(pass_on(test_queue, pith_range(0, N), from, to));
#ifdef NDEBUG /* a debug build widens nothing */
    assert_true(nvrtc_13->assumes_alignment);
#endif

    void *first;
    driver->claims_memory = true;
    assert_ok(pith_view_cuda_pointer(from, &first));
    assert_ok(pith_view_wrap(test_device, "theirs", PITH_I32, PITH_SHAPE(N + 3), NULL, (int32_t *)first + 1,
                             &wrapped));
    assert_ok(pass_on(test_queue, pith_range(0, N),
                      test_slice(test_keep(wrapped), PITH_SLICES(pith_span(3, N + 3))), to));
    assert_false(nvrtc_13->assumes_alignment);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        mock_test(the_newest_compiler_makes_machine_code),
        mock_test(a_sequence_is_one_graph_whose_nodes_take_new_values),
        mock_test(independent_kernels_run_side_by_side),
        mock_test(an_old_driver_is_refused),
        mock_test(an_old_gpu_is_refused),
        mock_test(an_old_gpu_does_not_hide_a_new_one),
        mock_test(a_gpu_that_nvrtc_dropped_gets_an_earlier_one),
        mock_test(or_is_refused_if_there_is_none),
        mock_test(a_toolkit_newer_than_the_driver),
        mock_test(a_gpu_newer_than_nvrtc_gets_ptx),
        mock_test(ptx_newer_than_the_driver_is_refused),
        mock_test(a_named_nvrtc_may_be_too_new),
        mock_test(or_too_old),
        mock_test(a_compilers_failure_is_not_always_the_kernels),
        mock_test(a_range_past_the_grids_limits_is_split),
        mock_test(wide_loads_need_an_aligned_buffer),
        mock_test(after_a_fault_every_call_gives_its_cause),
        mock_test(a_forked_child_never_reaches_the_driver),
        mock_test(the_callers_context_stays_current),
        mock_test(a_graph_takes_only_what_it_can_replay),
        mock_test(an_upload_has_read_its_source),
        mock_test(each_error_that_ends_cuda_says_so),
        mock_test(a_named_nvrtc_finds_its_builtins),
    };
    return run_tests_apart(tests, COUNT(tests));
}
