set(everywhere DEVICES serial openmp check opencl cuda)

pith_add_test(test_prefix_sums SOURCES test_prefix_sums.c ${everywhere})
pith_add_test(test_sort SOURCES test_sort.c LIBRARIES Threads::Threads ${everywhere})
pith_add_test(test_random SOURCES test_random.c KERNELS draw_kernels.h ${everywhere})
pith_add_test(test_particles SOURCES test_particles.c KERNELS map_kernels.h DEVICES serial openmp check opencl cuda)
