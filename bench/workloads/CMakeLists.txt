# Every folder is a workload: kernels.h, driver.c, reference.c, and for a simulation step.c. tests/workloads builds its test.c.
file(GLOB workload_kernels CONFIGURE_DEPENDS */kernels.h)
file(GLOB workload_sources CONFIGURE_DEPENDS */driver.c */reference.c */step.c)
add_library(pith_workloads STATIC catalog.c ragged.c ${workload_sources})
target_link_libraries(pith_workloads PUBLIC pith_harness)
pith_add_kernels(pith_workloads ${workload_kernels})
pith_strict(pith_workloads)
