set(commit_source "${CMAKE_CURRENT_BINARY_DIR}/commit.c")
add_custom_target(pith_commit BYPRODUCTS "${commit_source}" VERBATIM COMMENT "Noting the commit"
    COMMAND "${CMAKE_COMMAND}" "-DSOURCE=${PROJECT_SOURCE_DIR}" "-DOUTPUT=${commit_source}"
        -P "${PROJECT_SOURCE_DIR}/cmake/WriteCommit.cmake")

pkg_check_modules(libarchive REQUIRED IMPORTED_TARGET libarchive>=3.4)

add_library(pith_harness STATIC
    harness/archive.c harness/batch.c harness/claims.c harness/compression.c harness/csv.c harness/input_file.c
    harness/inputs.c harness/json_file.c harness/limits/measure.c harness/memory.c harness/npy.c harness/outcome.c
    harness/output_file.c harness/parameters.c harness/pending_files.c harness/picture.c
    harness/problem.c harness/report.c harness/result_file.c harness/text.c harness/trial.c harness/verify.c
    "${commit_source}")
pith_add_kernels(pith_harness harness/limits/limit_kernels.h)
target_include_directories(pith_harness PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(pith_harness PUBLIC Pith::pith PkgConfig::jansson PkgConfig::libarchive PkgConfig::png
    OpenMP::OpenMP_C m)
pith_strict(pith_harness)

# Every folder of workloads/ is a workload: kernels.h, driver.c and reference.c.
file(GLOB workload_kernels CONFIGURE_DEPENDS workloads/*/kernels.h)
file(GLOB workload_sources CONFIGURE_DEPENDS workloads/*/*.c)
add_library(pith_workloads STATIC workloads/catalog.c workloads/ragged.c ${workload_sources})
target_link_libraries(pith_workloads PUBLIC pith_harness)
pith_add_kernels(pith_workloads ${workload_kernels})
pith_strict(pith_workloads)
