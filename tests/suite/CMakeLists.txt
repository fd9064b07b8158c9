add_library(pith_suite_fixtures STATIC fixture.c shell.c)
target_link_libraries(pith_suite_fixtures PUBLIC pith_test_support pith_workloads)
pith_strict(pith_suite_fixtures)

foreach(name known_answers workloads trial numerical_answers numerical_edges exact_workloads tensor_workloads)
    pith_add_test(test_${name} SOURCES test_${name}.c LIBRARIES pith_suite_fixtures
        DEVICES serial openmp check opencl cuda)
endforeach()

foreach(name inputs command command_files)
    pith_add_test(test_${name} SOURCES test_${name}.c LIBRARIES pith_suite_fixtures)
endforeach()
add_dependencies(test_command pith_command)
add_dependencies(test_command_files pith_command)

foreach(name claims compare file_forms sweeps)
    pith_add_test(test_${name} SOURCES test_${name}.c LIBRARIES pith_suite_fixtures)
    add_dependencies(test_${name} pith_command)
endforeach()

foreach(name image_answers image_limits)
    pith_add_test(test_${name} SOURCES test_${name}.c LIBRARIES pith_suite_fixtures
        DEVICES serial openmp check opencl cuda)
endforeach()
pith_add_test(test_pictures SOURCES test_pictures.c LIBRARIES pith_suite_fixtures)
add_dependencies(test_pictures pith_command)
