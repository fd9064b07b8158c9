/* Pith's own declarations of CUDA and NVRTC agree with the toolkit's headers. */
#include <cuda.h>
#include <nvrtc.h>

#include "runtime/backends/cuda/api.h"
#include "support.h"

#include <string.h>

#define CHECK_CONSTANT(name, value) assert_int_equal(name, value);
#define CHECK_FUNCTION(result, name, parameters) \
    assert_true(__builtin_types_compatible_p(__typeof__(name), result parameters));

static void constants_and_signatures(void **state)
{
    (void)state;
    PITH_CUDA_CONSTANTS(CHECK_CONSTANT)
    PITH_CUDA_FUNCTIONS(CHECK_FUNCTION)
    PITH_NVRTC_FUNCTIONS(CHECK_FUNCTION)
}

/* The header sends a name to the latest version of its function, and Pith must ask for that one. */
#define SPELLING(name) #name
#define CHECK_SYMBOL(result, name, parameters) check_symbol(#name, SPELLING(name));

static void check_symbol(const char *ours, const char *latest)
{
    if (strcmp(ours, "cuEventElapsedTime") != 0) /* its second version needs a driver for CUDA 12.8 */
        assert_string_equal(ours, latest);
}

static void the_versions_of_symbols(void **state)
{
    (void)state;
    PITH_CUDA_FUNCTIONS(CHECK_SYMBOL)
}

static void the_stand_in_types(void **state)
{
    (void)state;
    assert_true(__builtin_types_compatible_p(CUresult, unsigned) &&
                __builtin_types_compatible_p(nvrtcResult, unsigned));
    assert_true(__builtin_types_compatible_p(CUdevice_attribute, unsigned) &&
                __builtin_types_compatible_p(CUfunction_attribute, unsigned) &&
                __builtin_types_compatible_p(CUpointer_attribute, unsigned) &&
                __builtin_types_compatible_p(CUstreamCaptureStatus, unsigned));
    assert_ptr_equal(CU_STREAM_PER_THREAD, 2);
    assert_true(__builtin_types_compatible_p(CUdevice, int) &&
                __builtin_types_compatible_p(CUdeviceptr, unsigned long long));
}

#define SAME_PLACE(ours, our_field, theirs, their_field) \
    assert_int_equal(offsetof(ours, our_field), offsetof(theirs, their_field))

static void the_layouts_of_a_launch(void **state)
{
    (void)state;
    assert_int_equal(sizeof(pith_launch_attribute), sizeof(CUlaunchAttribute));
    SAME_PLACE(pith_launch_attribute, value, CUlaunchAttribute, value.programmaticStreamSerializationAllowed);
    assert_int_equal(sizeof(pith_launch_config), sizeof(CUlaunchConfig));
    SAME_PLACE(pith_launch_config, threads, CUlaunchConfig, blockDimX);
    SAME_PLACE(pith_launch_config, scratch_bytes, CUlaunchConfig, sharedMemBytes);
    SAME_PLACE(pith_launch_config, stream, CUlaunchConfig, hStream);
    SAME_PLACE(pith_launch_config, attributes, CUlaunchConfig, attrs);
    SAME_PLACE(pith_launch_config, attribute_count, CUlaunchConfig, numAttrs);
    assert_int_equal(sizeof(pith_kernel_node), sizeof(CUDA_KERNEL_NODE_PARAMS));
    SAME_PLACE(pith_kernel_node, threads, CUDA_KERNEL_NODE_PARAMS, blockDimX);
    SAME_PLACE(pith_kernel_node, scratch_bytes, CUDA_KERNEL_NODE_PARAMS, sharedMemBytes);
    SAME_PLACE(pith_kernel_node, arguments, CUDA_KERNEL_NODE_PARAMS, kernelParams);
#if CUDA_VERSION >= 12030
    assert_int_equal(sizeof(pith_graph_edge), sizeof(CUgraphEdgeData));
    SAME_PLACE(pith_graph_edge, type, CUgraphEdgeData, type);
    assert_true(CU_GRAPH_KERNEL_NODE_PORT_PROGRAMMATIC == 1 && CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC == 1);
#endif
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(constants_and_signatures), cmocka_unit_test(the_versions_of_symbols),
        cmocka_unit_test(the_stand_in_types), cmocka_unit_test(the_layouts_of_a_launch)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
