add_library(pith_mpi
    agree.c device.c diagonal.c forest.c halo_exchange.c halo_plan.c host_rows.c inspect.c matrix.c move.c node.c
    partition.c read.c reduce.c route.c shares.c solver.c split.c vector.c write.c)
add_library(Pith::mpi ALIAS pith_mpi)
pith_library_settings(pith_mpi)
target_include_directories(pith_mpi PRIVATE ..)
target_include_directories(pith_mpi SYSTEM PRIVATE ${xxhash_INCLUDE_DIRS})
target_link_libraries(pith_mpi PUBLIC Pith::pith MPI::MPI_C)
pith_add_kernels(pith_mpi diagonal_kernels.h move_kernels.h)
set_target_properties(pith_mpi PROPERTIES
    ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}" LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
