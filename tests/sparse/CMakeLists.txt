set(everywhere DEVICES serial openmp check opencl cuda)

add_library(pith_test_matrices STATIC matrices.c)
pith_strict(pith_test_matrices)
target_link_libraries(pith_test_matrices PUBLIC pith_test_support)

pith_add_test(test_algebra SOURCES test_algebra.c LIBRARIES pith_test_matrices ${everywhere})
pith_add_test(test_matrices SOURCES test_matrices.c LIBRARIES pith_test_matrices ${everywhere})
pith_add_test(test_products SOURCES test_products.c LIBRARIES pith_test_matrices Threads::Threads ${everywhere})
pith_add_test(test_rearranging SOURCES test_rearranging.c LIBRARIES pith_test_matrices ${everywhere})

# The reference must round as the kernels do.
target_compile_options(test_products PRIVATE -ffp-contract=off)
