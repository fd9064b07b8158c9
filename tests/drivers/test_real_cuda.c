/* What the stand-ins assume of NVIDIA's driver, and what only a GPU can show. */
#include "apart.h"
#include "kernels.h"
#include "runtime/backends/cuda/api.h"
#include "runtime/core/library.h"

#include <stdlib.h>

/* clang-format off */
#define GRAPH_FUNCTIONS(X)                                                           \
    X(CUresult, cuStreamBeginCapture_v2, (CUstream, unsigned))                       \
    X(CUresult, cuStreamEndCapture, (CUstream, CUgraph *))
/* clang-format on */

static struct {
    PITH_CUDA_FUNCTIONS(PITH_FUNCTION_FIELD)
    GRAPH_FUNCTIONS(PITH_FUNCTION_FIELD)
} cu;

static CUstream stream;
static pith_view *x;

static int open_gpu(void **state)
{
    (void)state;
    assert_ok(pith_device_open("cuda", &test_device));
#define LOOK_UP(result, name, parameters) *(void **)&cu.name = find_symbol("libcuda.so.1", #name);
    PITH_CUDA_FUNCTIONS(LOOK_UP)
    GRAPH_FUNCTIONS(LOOK_UP)
    x = test_view(PITH_I32, PITH_SHAPE(1), NULL);
    assert_false(cu.cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
    assert_ok(pith_queue_wrap_cuda(test_device, stream, &test_queue));
    return 0;
}

static int release_all(void **state)
{
    (void)state;
    test_release_kept();
    pith_queue_destroy(test_queue);
    pith_device_close(test_device);
    return 0;
}

#define gpu_test(function) cmocka_unit_test_setup_teardown(function, open_gpu, release_all)

/* It lets the next kernel start at once, and only a millisecond later adds 1 to a word. */
static const char straggler[] = ".version 7.8\n.target sm_90\n.address_size 64\n"
                                ".visible .entry straggle(.param .u64 word) {\n"
                                "    .reg .u64 at;\n"
                                "    griddepcontrol.launch_dependents;\n"
                                "    nanosleep.u32 1000000;\n"
                                "    ld.param.u64 at, [word];\n"
                                "    red.add.u32 [at], 1;\n"
                                "    ret;\n"
                                "}\n";

static void a_launch_waits_for_the_callers_kernel(void **state)
{
    (void)state;
    enum { ROUNDS = 50 };
    CUmodule module;
    CUfunction straggle;
    void *word;
    if (strtol(pith_device_describe(test_device)->target + 3, NULL, 10) < 90)
        skip();
    assert_false(cu.cuModuleLoadData(&module, straggler) ||
                 cu.cuModuleGetFunction(&straggle, module, "straggle"));
    assert_ok(pith_view_cuda_pointer(x, &word));
    pith_view *seen = test_view(PITH_I32, PITH_SHAPE(ROUNDS), NULL), *places[ROUNDS];
    for (int k = 0; k < ROUNDS; ++k)
        places[k] = test_slice(seen, PITH_SLICES(pith_span(k, k + 1)));

    const pith_launch_config one_thread = {{1, 1, 1}, {1, 1, 1}, .stream = stream};
    for (int k = 0; k < ROUNDS; ++k) {
        assert_false(cu.cuLaunchKernelEx(&one_thread, straggle, (void *[]){&word}, NULL));
        assert_ok(pass_on(test_queue, pith_range(0, 1), x, places[k]));
        assert_ok(bump(test_queue, pith_range(0, 1), 1, x));
    }
    const int32_t *values = test_read(seen);
    for (int k = 0; k < ROUNDS; ++k)
        assert_int_equal(values[k], 2 * k + 1);
}

static void a_graph_replays_launches_and_copies(void **state)
{
    (void)state;
    CUgraph graph = NULL;
    CUgraphExec runnable = NULL;
    pith_view *y = test_view(PITH_I32, PITH_SHAPE(1), NULL), *sum = test_view(PITH_I64, PITH_SHAPE(1), NULL);
    assert_false(cu.cuStreamBeginCapture_v2(stream, 0));
    assert_ok(bump(test_queue, pith_range(0, 1), 1, x));
    assert_ok(bump(test_queue, pith_range(0, 1), 1, x));
    assert_fails(PITH_ERROR_ARGUMENT, add_up_into(test_queue, pith_range(0, 1), sum, x), "cannot capture");
    assert_ok(pith_copy(test_queue, y, x));
    assert_ok(bump(test_queue, pith_range(0, 1), 1, y));
    assert_false(cu.cuStreamEndCapture(stream, &graph) ||
                 cu.cuGraphInstantiateWithFlags(&runnable, graph, 0));
    for (int k = 0; k < 100; ++k)
        assert_false(cu.cuGraphLaunch(runnable, stream));
    assert_int_equal(*(int32_t *)test_read(y), 201);
}

/* Earlier work holds each copy back while the host overwrites its source. */
static void an_upload_has_read_its_source(void **state)
{
    (void)state;
    pith_view *busy = test_view(PITH_I32, PITH_SHAPE(1 << 26), NULL);
    for (pith_index count = 1; count <= 1 << 24; count *= 16) {
        pith_view *to = test_view(PITH_I32, PITH_SHAPE(count), NULL), *from;
        int32_t *values;
        assert_ok(pith_view_mirror(to, pith_host(), &from));
        assert_ok(pith_view_host_pointer(test_keep(from), (void **)&values));
        values[count - 1] = 7;
        for (int k = 0; k < 10; ++k)
            assert_ok(bump(test_queue, pith_range(0, 1 << 26), 1, busy));
        assert_ok(pith_copy(test_queue, to, from));
        values[count - 1] = 8;
        assert_int_equal(((int32_t *)test_read(to))[count - 1], 7);
    }
}

static void use_after_fork(void *unused)
{
    (void)unused;
    pith_view *view;
    assert_fails(PITH_ERROR_UNAVAILABLE, bump(test_queue, pith_range(0, 1), 1, x), "forked");
    assert_fails(PITH_ERROR_UNAVAILABLE, pith_queue_fence(test_queue), "forked");
    assert_fails(PITH_ERROR_UNAVAILABLE, pith_view_create(test_device, "", PITH_U8, PITH_SHAPE(1), &view),
                 "forked");
    release_all(NULL);
}

static void a_forked_child_is_refused_and_harms_nothing(void **state)
{
    (void)state;
    assert_ok(bump(test_queue, pith_range(0, 1), 1, x));
    assert_int_equal(wait_for_child(start_child(use_after_fork, NULL)), 0);
    assert_ok(bump(test_queue, pith_range(0, 1), 1, x));
    assert_int_equal(*(int32_t *)test_read(x), 2);
}

static void after_a_bad_access_every_call_gives_its_cause(void **state)
{
    (void)state;
    pith_queue *queue;
    pith_device *again;
    pith_view *view;
    pith_device_usage usage;
    int32_t value;
    int64_t sum;
    assert_ok(bump(test_queue, pith_range(0, 2), 1L << 44, x));
#define assert_lost(call) \
    assert_fails(PITH_ERROR_DEVICE, call, "a kernel failed on the GPU: an illegal memory")
    assert_lost(pith_queue_fence(test_queue));
    assert_lost(pith_queue_fence(pith_device_queue(test_device)));
    assert_lost(bump(test_queue, pith_range(0, 1), 1, x));
    assert_lost(add_up(test_queue, pith_range(0, 1), &sum, x));
    assert_lost(pith_view_read(x, PITH_I32, 1, &value));
    assert_lost(pith_view_create(test_device, "small", PITH_U8, PITH_SHAPE(1), &view));
    assert_lost(pith_view_create(test_device, "large", PITH_U8, PITH_SHAPE(1 << 28), &view));
    assert_lost(pith_device_get_usage(test_device, &usage));
    assert_lost(pith_queue_create(test_device, &queue));
    assert_lost(pith_device_open("cuda", &again));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        gpu_test(a_launch_waits_for_the_callers_kernel),
        gpu_test(a_graph_replays_launches_and_copies),
        gpu_test(an_upload_has_read_its_source),
        gpu_test(a_forked_child_is_refused_and_harms_nothing),
        gpu_test(after_a_bad_access_every_call_gives_its_cause),
    };
    return is_present("cuda") ? run_tests_apart(tests, COUNT(tests)) : TEST_SKIPPED;
}
