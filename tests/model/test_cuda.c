/* Sharing memory and streams with a program's own CUDA code, which here calls the driver. */
#include "cuda_kernels.h"
#include "runtime/backends/cuda/api.h"
#include "runtime/core/library.h"
#include "support.h"

#include <dlfcn.h>

static struct {
    PITH_CUDA_FUNCTIONS(PITH_FUNCTION_FIELD)
} cu;

static void the_users_memory_and_stream(void **state)
{
    (void)state;
    enum { N = 1 << 20 };
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
#define LOOK_UP(result, name, parameters) *(void **)&cu.name = dlsym(driver, #name);
    PITH_CUDA_FUNCTIONS(LOOK_UP)

    CUdeviceptr memory;
    CUstream stream;
    pith_queue *queue;
    pith_view *view;
    void *returned;
    assert_int_equal(cu.cuMemAlloc_v2(&memory, N * sizeof(int32_t)), CUDA_SUCCESS);
    assert_int_equal(cu.cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING), CUDA_SUCCESS);
    assert_ok(pith_queue_wrap_cuda(test_device, stream, &queue));
    assert_ok(pith_queue_cuda_stream(queue, &returned));
    assert_ptr_equal(returned, stream);
    assert_fails(
        PITH_ERROR_ARGUMENT,
        pith_view_wrap(test_device, "long", PITH_I32, PITH_SHAPE(1L << 40), NULL, (void *)memory, &view),
        "not memory of cuda");
    assert_ok(pith_view_wrap(test_device, "theirs", PITH_I32, PITH_SHAPE(N), NULL, (void *)memory, &view));
    assert_ok(pith_view_cuda_pointer(view, &returned));
    assert_ptr_equal(returned, (void *)memory);

    /* Only the stream orders these three. */
    int32_t last = 0;
    assert_int_equal(cu.cuMemsetD8Async(memory, 1, N * sizeof(int32_t), stream), CUDA_SUCCESS);
    assert_ok(poke(queue, pith_range(0, N), 1, view));
    assert_int_equal(cu.cuMemcpyAsync((uintptr_t)&last, memory + (N - 1) * sizeof last, sizeof last, stream),
                     CUDA_SUCCESS);
    assert_int_equal(cu.cuStreamSynchronize(stream), CUDA_SUCCESS);
    assert_int_equal(last, 0x01010102);

    pith_view_release(view);
    pith_queue_destroy(queue);
    assert_int_equal(cu.cuMemFree_v2(memory), CUDA_SUCCESS);
    assert_int_equal(cu.cuStreamDestroy_v2(stream), CUDA_SUCCESS);

    assert_ok(pith_queue_wrap_cuda(test_device, NULL, &queue));
    view = test_view(PITH_I32, PITH_SHAPE(1), NULL);
    assert_ok(poke(queue, pith_range(0, 1), 1, view));
    assert_int_equal(*(int32_t *)test_read(view), 1);
    pith_queue_destroy(queue);
}

/* Last, because CUDA cannot use the context again. */
static void a_bad_access_fails_the_next_fence(void **state)
{
    (void)state;
    assert_ok(poke(test_queue, pith_range(0, 2), 1L << 44, test_view(PITH_I32, PITH_SHAPE(1), NULL)));
    assert_fails(PITH_ERROR_DEVICE, pith_queue_fence(test_queue), "illegal memory access");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_users_memory_and_stream),
        cmocka_unit_test(a_bad_access_fails_the_next_fence),
    };
    return test_run_on_device(tests, COUNT(tests));
}
