pith_add_test(test_build_step SOURCES test_build_step.c workshop.c LIBRARIES pith_test_shell)
pith_add_test(test_strictness SOURCES test_strictness.c workshop.c LIBRARIES pith_test_shell)
pith_add_test(test_kernel_cache SOURCES test_kernel_cache.c workshop.c LIBRARIES pith_test_shell
    DEVICES opencl cuda)

set(compiler "${CMAKE_C_COMPILER}")
if(PITH_SANITIZE)
    string(APPEND compiler " -fsanitize=${PITH_SANITIZE}")
endif()
set_property(TEST test_build_step test_strictness test_kernel_cache.opencl test_kernel_cache.cuda
    APPEND PROPERTY ENVIRONMENT "PITH_TEST_CC=${compiler}")
