pith_add_test(test_graphs SOURCES test_graphs.c LIBRARIES pith_test_matrices DEVICES serial openmp check opencl cuda)
