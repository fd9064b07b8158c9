add_library(pith_test_fixture STATIC fixture.c)
target_link_libraries(pith_test_fixture PUBLIC pith_test_support pith_workloads)
pith_strict(pith_test_fixture)

pith_add_test(test_workloads SOURCES test_workloads.c LIBRARIES pith_test_fixture
    DEVICES serial openmp check opencl cuda)

file(GLOB own_tests CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/bench/workloads/*/test.c")
pith_add_test(test_each_workload SOURCES test_each_workload.c ${own_tests} LIBRARIES pith_test_fixture
    DEVICES serial openmp check opencl cuda)
