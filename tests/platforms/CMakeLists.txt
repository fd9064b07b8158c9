# What `make test-opencl`, `make test-arm` and `make test-amd` build and run.
get_property(model_programs DIRECTORY ../model PROPERTY BUILDSYSTEM_TARGETS)
add_custom_target(model_tests)
add_dependencies(model_tests ${model_programs} test_math_bits)

add_executable(write_bits write_bits.c)
set_target_properties(write_bits PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
target_link_libraries(write_bits PRIVATE Pith::pith)
pith_strict(write_bits)
pith_add_kernels(write_bits bits_kernels.h)

foreach(device openmp opencl cuda)
    pith_register_test(same_bits.${device} DEVICE ${device}
        COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/compare_devices.sh" $<TARGET_FILE:write_bits>)
endforeach()
set_property(TEST same_bits.opencl APPEND PROPERTY LABELS once)

pith_register_test(verify_by_command COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/test_verify_by_command.sh"
    $<TARGET_FILE:Pith::kernels> "${CMAKE_C_COMPILER}" ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
set_tests_properties(verify_by_command PROPERTIES LABELS once)

# The check for AMD does reach the code generator: nothing before it objects to this kernel.
add_test(NAME amd.finds_a_fault CONFIGURATIONS amd WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    COMMAND Pith::kernels tests/platforms/too_large_for_amd.h --verify exec:tests/platforms/compile-for-amd
            -- "${CMAKE_C_COMPILER}" -Iinclude)
set_tests_properties(amd.finds_a_fault PROPERTIES LABELS amd ENVIRONMENT ASAN_OPTIONS=detect_leaks=0
    PASS_REGULAR_EXPRESSION "stack frame size.*hoard does not compile")

# The rest is for a cross build, whose results must be those of the build in this folder.
set(PITH_NATIVE_BUILD "" CACHE PATH "In a cross build: a native build to compare bits with")
if(NOT PITH_NATIVE_BUILD)
    return()
endif()

function(pith_arm_test name)
    pith_register_test(arm.${name} DEVICE openmp COMMAND ${ARGN})
    set_tests_properties(arm.${name} PROPERTIES LABELS arm)
endfunction()

foreach(part library workloads)
    pith_arm_test(same_bits.${part} sh "${CMAKE_CURRENT_SOURCE_DIR}/compare_${part}.sh"
        "${PITH_NATIVE_BUILD}" "${PROJECT_BINARY_DIR}" ${CMAKE_CROSSCOMPILING_EMULATOR})
endforeach()
pith_arm_test(workloads pith_command run --backend openmp --size small --all-variants --repeat 1)

pith_arm_test(test_math_bits test_math_bits)

get_property(model_runs DIRECTORY ../model PROPERTY TESTS)
foreach(program IN LISTS model_programs)
    if(${program}.openmp IN_LIST model_runs)
        pith_arm_test(${program} ${program})
    endif()
endforeach()
