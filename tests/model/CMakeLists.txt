set(everywhere DEVICES serial openmp check opencl cuda)

pith_add_test(test_ranges SOURCES test_ranges.c KERNELS range_kernels.h ${everywhere})
pith_add_test(test_reductions SOURCES test_reductions.c fixed_order.c KERNELS reduction_kernels.h ${everywhere})
pith_add_test(test_scans SOURCES test_scans.c KERNELS scan_kernels.h ${everywhere})
pith_add_test(test_teams SOURCES test_teams.c KERNELS team_kernels.h ${everywhere})

# The references in these tests must round as the kernels do.
target_compile_options(test_reductions PRIVATE -ffp-contract=off)
