add_library(pith_file_fixtures STATIC files.c)
target_link_libraries(pith_file_fixtures PUBLIC pith_test_support ZLIB::ZLIB)
pith_strict(pith_file_fixtures)

pith_add_test(test_matrix_market SOURCES test_matrix_market.c LIBRARIES pith_file_fixtures
    DEVICES openmp check opencl cuda)
pith_add_test(test_bad_files SOURCES test_bad_files.c LIBRARIES pith_file_fixtures DEVICES openmp)
pith_add_test(test_numbers SOURCES test_numbers.c LIBRARIES pith_file_fixtures DEVICES openmp)
pith_add_test(test_public_matrices SOURCES test_public_matrices.c LIBRARIES pith_file_fixtures
    DEVICES openmp check opencl cuda)
