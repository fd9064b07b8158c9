add_library(pith_mpi OBJECT
    agree.c device.c diagonal.c forest.c halo_exchange.c halo_plan.c host_rows.c inspect.c matrix.c move.c node.c
    partition.c read.c reduce.c route.c shares.c solver.c split.c vector.c write.c)
pith_library_settings(pith_mpi)
target_include_directories(pith_mpi PRIVATE ..)
target_include_directories(pith_mpi SYSTEM PRIVATE ${xxhash_INCLUDE_DIRS})
target_link_libraries(pith_mpi PRIVATE MPI::MPI_C)
pith_add_kernels(pith_mpi diagonal_kernels.h move_kernels.h)

pith_add_libraries(pith_mpi ALIAS mpi OBJECTS pith_mpi USES OpenMP::OpenMP_C Threads::Threads)
target_link_libraries(pith_mpi_shared PUBLIC pith_shared MPI::MPI_C)
target_link_libraries(pith_mpi_static PUBLIC pith_static MPI::MPI_C)
