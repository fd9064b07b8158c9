# Kernels of other tests, so that a device's compiler has nothing new to do.
add_library(fault_kernels OBJECT)
target_link_libraries(fault_kernels PRIVATE Pith::pith)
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

# With profiling, a queued command allocates too.
foreach(device opencl cuda)
    pith_register_test(test_allocations.profiled.${device} DEVICE ${device} COMMAND test_allocations
        ENVIRONMENT PITH_PROFILE=1 PITH_TEST_FILTER=first_launch_that_loads)
endforeach()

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
endforeach()
