add_library(pith_test_fixture STATIC fixture.c)
target_link_libraries(pith_test_fixture PUBLIC pith_test_support pith_workloads)
pith_strict(pith_test_fixture)

foreach(name known_answers workloads numerical_answers numerical_edges exact_workloads tensor_workloads
        image_answers image_limits)
    pith_add_test(test_${name} SOURCES test_${name}.c LIBRARIES pith_test_fixture
        DEVICES serial openmp check opencl cuda)
endforeach()
