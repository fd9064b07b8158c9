# The driver. The peers are a project of their own, in peers/, because they need other compilers.
add_executable(pith-bench
    main.c driver/benchmark_run.c driver/peer_registry.c driver/task.c
    cases/algorithms.c cases/cases.c cases/runtime.c cases/suite.c cases/vector.c
    cases/matrices.c cases/models.c cases/products.c cases/systems.c
    cases/loops/inputs.c cases/loops/list.c cases/loops/loop.c cases/loops/score.c)
set_target_properties(pith-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(pith-bench PRIVATE pith_workloads loop_reference ${CMAKE_DL_LIBS})
pith_add_kernels(pith-bench cases/runtime_kernels.h
    loops/algebra.h loops/images.h loops/livermore.h loops/meshes.h loops/particles.h loops/stencils.h)
pith_strict(pith-bench)

# The loops' own text as plain C, which reads the peers' <pith/kernel.h>.
add_library(loop_reference OBJECT cases/loops/reference.c)
target_include_directories(loop_reference PRIVATE . peers/loops "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(loop_reference PRIVATE OpenMP::OpenMP_C)
pith_strict(loop_reference)
target_compile_options(loop_reference PRIVATE -ffp-contract=off
    $<$<C_COMPILER_ID:GNU>:-fno-tree-vectorize>) # gcc 12's vectoriser fuses some operations regardless

# The program whose build build_time/run.py times.
add_executable(five_kernels_pith build_time/with_pith.c)
target_link_libraries(five_kernels_pith PRIVATE Pith::pith)
pith_add_kernels(five_kernels_pith build_time/five_kernels.h)
pith_strict(five_kernels_pith)
pith_register_test(five_kernels DEVICE openmp COMMAND five_kernels_pith)

# The math functions against the device's own, and scattered sums against atomics.
foreach(subject math scatter)
    add_executable(pith-bench-${subject} EXCLUDE_FROM_ALL ${subject}/main.c)
    set_target_properties(pith-bench-${subject} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    target_link_libraries(pith-bench-${subject} PRIVATE pith_support)
    pith_strict(pith-bench-${subject})
endforeach()
pith_add_kernels(pith-bench-math math/own_kernels.h math/native_kernels.h)
pith_add_kernels(pith-bench-scatter scatter/kernels.h)

# What mpi/run.py times against PETSc.
add_custom_target(mpi_benchmark)
if(MPI_FOUND)
    add_executable(pith-mpi-cg mpi/pith_program.c)
    target_link_libraries(pith-mpi-cg PRIVATE Pith::mpi)
    pith_strict(pith-mpi-cg)
    add_dependencies(mpi_benchmark pith-mpi-cg)
endif()
