/* Pith's own declarations of CUDA and NVRTC agree with the toolkit's headers. */
#include <cuda.h>
#include <nvrtc.h>

#include "backends/cuda/api.h"
#include "support.h"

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

static void the_stand_in_types(void **state)
{
    (void)state;
    assert_true(__builtin_types_compatible_p(CUresult, unsigned) &&
                __builtin_types_compatible_p(nvrtcResult, unsigned));
    assert_true(__builtin_types_compatible_p(CUdevice_attribute, unsigned) &&
                __builtin_types_compatible_p(CUfunction_attribute, unsigned) &&
                __builtin_types_compatible_p(CUpointer_attribute, unsigned));
    assert_true(__builtin_types_compatible_p(CUdevice, int) &&
                __builtin_types_compatible_p(CUdeviceptr, unsigned long long));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(constants_and_signatures),
                                       cmocka_unit_test(the_stand_in_types)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
