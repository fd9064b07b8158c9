if(MPI_FOUND)
    # One program, because starting the ranks costs more than most of the tests do.
    add_executable(test_mpi ranks.c test_files.c test_grids.c test_halos.c test_matrices.c test_reductions.c
        test_scatter.c test_solvers.c)
    set_target_properties(test_mpi PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
    target_link_libraries(test_mpi PRIVATE pith_test_support Pith::mpi ZLIB::ZLIB)
    pith_strict(test_mpi)
    pith_add_kernels(test_mpi distributed_kernels.h grid_kernels.h)
endif()

foreach(ranks 1 2 3 4)
    pith_register_mpi_test(test_mpi test_mpi openmp ${ranks})
endforeach()
pith_register_mpi_test(test_mpi.bound test_mpi openmp 1 OMP_PROC_BIND=true PITH_TEST_FILTER=ranks_share_*)
if(MPI_FOUND)
    # The stand-in for CUDA runs no kernel, which making a halo does not need.
    add_executable(test_cuda_awareness test_cuda_awareness.c)
    set_target_properties(test_cuda_awareness PROPERTIES ENABLE_EXPORTS ON)
    target_link_libraries(test_cuda_awareness PRIVATE pith_test_support Pith::mpi)
    pith_strict(test_cuda_awareness)
    add_dependencies(test_cuda_awareness mock_cuda mock_nvrtc_13)
    pith_register_mpi_test(test_cuda_awareness test_cuda_awareness stand_in 1 OMPI_MCA_opal_cuda_support=false
        "STAND_INS=$<TARGET_FILE:mock_cuda>:$<TARGET_FILE:mock_nvrtc_13>")
endif()
# The check device stages its halos as a GPU does. Its products are slow, so it runs few of them.
pith_register_mpi_test(test_mpi test_mpi check 3 "PITH_TEST_FILTER=!(*_of_one_device|*_same_bits_*|gauss_*|multigrid_*|an_*|every_*)")
# PoCL takes seconds over each kernel, so it runs only what depends on the back end's queues and copies.
pith_register_mpi_test(test_mpi test_mpi opencl 2 "PITH_TEST_FILTER=@(two_exchanges_*|ghosts_*|a_long_range_*)")
pith_register_mpi_test(test_mpi test_mpi cuda 2)

if(MPI_FOUND AND PITH_BUILD_COMMAND)
    pith_add_test(test_mpi_command SOURCES test_mpi_command.c LIBRARIES pith_test_shell)
    target_compile_definitions(test_mpi_command PRIVATE "MPIRUN=\"${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG}\"")
    add_dependencies(test_mpi_command pith_commands)
    set_property(TEST test_mpi_command APPEND PROPERTY ENVIRONMENT ${PITH_MPI_ENVIRONMENT})
endif()
