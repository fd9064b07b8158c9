set(programs test_build_step test_refusals test_strictness test_toolchain test_traits)
foreach(program IN LISTS programs)
    pith_add_test(${program} SOURCES ${program}.c workshop.c LIBRARIES pith_test_shell)
endforeach()
pith_add_test(test_kernel_cache SOURCES test_kernel_cache.c workshop.c LIBRARIES pith_test_shell
    DEVICES opencl cuda)

set(compiler "${CMAKE_C_COMPILER}")
if(PITH_SANITIZE)
    string(APPEND compiler " -fsanitize=${PITH_SANITIZE}")
endif()
set_property(TEST ${programs} test_kernel_cache.opencl test_kernel_cache.cuda
    APPEND PROPERTY ENVIRONMENT "PITH_TEST_CC=${compiler}")
