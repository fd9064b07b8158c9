set(everywhere DEVICES serial openmp check opencl cuda)

pith_add_test(test_prefix_sums SOURCES test_prefix_sums.c ${everywhere})
pith_add_test(test_sort SOURCES test_sort.c ${everywhere})
