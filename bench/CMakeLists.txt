# A library of its own, so that it can be rebuilt for another processor without the rest.
add_library(plain_loops SHARED plain_loops.c)
target_compile_options(plain_loops PRIVATE -O3 -march=native)
target_link_libraries(plain_loops PRIVATE OpenMP::OpenMP_C m)
set_target_properties(plain_loops PROPERTIES C_EXTENSIONS ON)
pith_strict(plain_loops)

add_executable(baselines bandwidth.c baselines.c cpu_baselines.c gpu_baselines.c)
target_include_directories(baselines PRIVATE "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(baselines PRIVATE pith_workloads plain_loops ${CMAKE_DL_LIBS})
set_target_properties(baselines PROPERTIES BUILD_RPATH_USE_ORIGIN ON)
pith_add_kernels(baselines baseline_kernels.h)
pith_strict(baselines)
