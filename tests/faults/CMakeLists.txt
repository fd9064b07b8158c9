# Kernels of other tests, so that a device's compiler has nothing new to do.
add_library(fault_kernels OBJECT)
target_link_libraries(fault_kernels PRIVATE Pith::pith)
target_compile_definitions(fault_kernels PRIVATE PITH_BASELINE_ONLY_) # for a faster build, here and below
pith_add_kernels(fault_kernels ../model/launch_kernels.h ../../examples/05_teams.h)
target_include_directories(fault_kernels INTERFACE ../model ../../examples)

# ---- Allocations ----

add_library(fault_sweep OBJECT device_shortage.c host_shortage.c inputs.c sweep.c)
pith_strict(fault_sweep)
target_link_libraries(fault_sweep PUBLIC Pith::pith ZLIB::ZLIB Threads::Threads)
target_link_options(fault_sweep INTERFACE LINKER:--wrap=dlsym)
set_source_files_properties(host_shortage.c PROPERTIES COMPILE_OPTIONS "-fno-sanitize=all;-fno-builtin")

pith_add_test(test_allocations SOURCES test_allocations.c algebra_scenarios.c runtime_scenarios.c
    LIBRARIES fault_sweep fault_kernels DEVICES serial openmp check opencl cuda)
pith_register_test(test_allocations.anew COMMAND test_allocations anew)
set_property(TEST test_allocations.serial test_allocations.check test_allocations.opencl test_allocations.anew
    APPEND PROPERTY LABELS once)

function(pith_sweep_part name device filter)
    pith_register_test(test_allocations.${name} DEVICE ${device} COMMAND test_allocations
        ENVIRONMENT PITH_TEST_FILTER=${filter} ${ARGN})
    set_tests_properties(test_allocations.${name} PROPERTIES FAIL_REGULAR_EXPRESSION " 0 test\\(s\\) run")
endfunction()

# With profiling, a thread's first event allocates too, and so does a queued command.
pith_sweep_part(profiled.serial serial views PITH_PROFILE=1)
pith_sweep_part(profiled.opencl opencl first_launch_that_loads PITH_PROFILE=1)
pith_sweep_part(profiled.cuda cuda first_launch_that_loads PITH_PROFILE=1)

# The CUDA back end where there is no GPU. The stand-in runs no kernel, so these need none to have run.
add_dependencies(test_allocations mock_cuda mock_nvrtc_13)
set(stand_ins "LD_PRELOAD=$<TARGET_FILE:mock_cuda>:$<TARGET_FILE:mock_nvrtc_13>" ASAN_OPTIONS=verify_asan_link_order=0)
pith_sweep_part(stand_in.devices cuda *device* ${stand_ins})
pith_sweep_part(stand_in.launches cuda first_launch_* ${stand_ins} PITH_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache)

pith_add_test(test_full_gpu SOURCES test_full_gpu.c LIBRARIES fault_kernels DEVICES cuda)
set_tests_properties(test_full_gpu.cuda PROPERTIES RUN_SERIAL ON)

if(MPI_FOUND)
    add_executable(test_mpi_allocations test_mpi_allocations.c)
    set_target_properties(test_mpi_allocations PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
    target_link_libraries(test_mpi_allocations PRIVATE fault_sweep fault_kernels Pith::mpi)
    pith_strict(test_mpi_allocations)
endif()
foreach(device openmp check cuda)
    pith_register_mpi_test(test_mpi_allocations test_mpi_allocations ${device} 2)
    set_property(TEST test_mpi_allocations.${device}.2 APPEND PROPERTY LABELS once)
endforeach()

# ---- Threads ----

# The library again, for ThreadSanitizer, which excludes the other sanitizers. openmp_order.c knows gcc's OpenMP.
if(CMAKE_C_COMPILER_ID STREQUAL GNU AND NOT PITH_SANITIZE)
    # These work in memory that threads share or hand on. Other kernels come from the ordinary archive, for time.
    set(sharing_kernels "launch|teams|strided|spans|analysis|multiply|entries")
    add_library(pith_for_threads OBJECT)
    foreach(original pith_runtime pith_library fault_kernels)
        get_target_property(sources ${original} SOURCES)
        get_target_property(folder ${original} SOURCE_DIR)
        list(TRANSFORM sources PREPEND "${folder}/" REGEX "^[^/]")
        set(units ${sources})
        list(FILTER sources EXCLUDE REGEX /pith_units/)
        list(FILTER units INCLUDE REGEX "/pith_units/.*(${sharing_kernels})")
        target_sources(pith_for_threads PRIVATE ${sources} ${units})
        target_include_directories(pith_for_threads PRIVATE "$<TARGET_PROPERTY:${original},INCLUDE_DIRECTORIES>")
        target_compile_definitions(pith_for_threads PRIVATE "$<TARGET_PROPERTY:${original},COMPILE_DEFINITIONS>")
        add_dependencies(pith_for_threads ${original})
    endforeach()
    set_target_properties(pith_for_threads PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    target_compile_options(pith_for_threads PRIVATE -O0 -fsigned-char -Werror=implicit-function-declaration
        PUBLIC -g1 -fsanitize=thread)
    target_link_options(pith_for_threads INTERFACE -fsanitize=thread LINKER:--wrap=GOMP_parallel)
    target_link_libraries(pith_for_threads PUBLIC Pith::pith PRIVATE OpenMP::OpenMP_C)

    add_executable(test_threads test_threads.c openmp_order.c ../support/support.c)
    set_target_properties(test_threads PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
    target_include_directories(test_threads PRIVATE ../support "$<TARGET_PROPERTY:fault_kernels,INCLUDE_DIRECTORIES>")
    target_link_libraries(test_threads PRIVATE pith_for_threads many_cores PkgConfig::cmocka)
    pith_strict(test_threads)
    add_dependencies(test_threads profile_tool)
    set(threads_test test_threads)
else()
    set(threads_test sh -c "exit ${PITH_SKIPPED}")
endif()

function(pith_test_threads name device)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "ARGUMENTS;ENVIRONMENT")
    pith_register_test(test_threads.${name} DEVICE ${device} COMMAND ${threads_test} ${arg_ARGUMENTS} ENVIRONMENT
        OMP_NUM_THREADS=2 "TSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/uninstrumented.supp" ${arg_ENVIRONMENT})
    set_property(TEST test_threads.${name} APPEND PROPERTY LABELS once)
endfunction()

# Profiling takes a lock in every call, which would hide other races, so it has runs of its own.
foreach(device serial openmp check opencl cuda)
    pith_test_threads(${device} ${device})
endforeach()
foreach(device openmp opencl cuda)
    pith_test_threads(profiled.${device} ${device} ENVIRONMENT PITH_PROFILE=1 PITH_TRACE=/dev/null)
endforeach()
pith_test_threads(with_a_tool.opencl opencl ENVIRONMENT KOKKOS_TOOLS_LIBS=$<TARGET_FILE:profile_tool>)
pith_test_threads(finds_a_race openmp ARGUMENTS mistaken)
set_tests_properties(test_threads.finds_a_race PROPERTIES PASS_REGULAR_EXPRESSION "data race")

# ---- Writes ----

pith_add_test(test_writes SOURCES test_writes.c ../build_step/workshop.c LIBRARIES pith_test_shell)
add_dependencies(test_writes pith_commands 01_for 04_grid)
set_property(TEST test_writes APPEND PROPERTY LABELS once)
set_property(TEST test_writes APPEND PROPERTY ENVIRONMENT "PITH_TEST_CC=${CMAKE_C_COMPILER}" "EXAMPLE=$<TARGET_FILE:01_for>"
    "LONG_EXAMPLE=$<TARGET_FILE:04_grid>" ASAN_OPTIONS=detect_leaks=0) # leaks cannot be found under strace
