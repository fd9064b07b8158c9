set(commit_source "${CMAKE_CURRENT_BINARY_DIR}/commit.c")
add_custom_target(pith_commit BYPRODUCTS "${commit_source}" VERBATIM COMMENT "Noting the commit"
    COMMAND "${CMAKE_COMMAND}" "-DSOURCE=${PROJECT_SOURCE_DIR}" "-DOUTPUT=${commit_source}"
        -P "${PROJECT_SOURCE_DIR}/cmake/WriteCommit.cmake")

add_library(pith_harness STATIC
    benchmark.c csv.c inputs.c limits/measure.c memory.c npy.c parameters.c picture.c problem.c problem_files.c
    result_file.c result_json.c shapes.c trial.c trial_group.c verify.c "${commit_source}")
pith_add_kernels(pith_harness limits/limit_kernels.h)
target_include_directories(pith_harness PUBLIC ..)
target_link_libraries(pith_harness PUBLIC pith_support PkgConfig::png OpenMP::OpenMP_C)
target_include_directories(pith_harness SYSTEM PRIVATE ${xxhash_INCLUDE_DIRS})
target_compile_options(pith_harness PUBLIC -ffp-contract=off) # so that every machine generates the same inputs
pith_strict(pith_harness)
