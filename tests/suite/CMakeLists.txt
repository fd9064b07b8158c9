foreach(name known_answers workloads trial)
    pith_add_test(test_${name} SOURCES test_${name}.c fixture.c LIBRARIES pith_workloads
        DEVICES serial openmp check opencl cuda)
endforeach()

pith_add_test(test_inputs SOURCES test_inputs.c fixture.c LIBRARIES pith_workloads)

foreach(name command command_files)
    pith_add_test(test_${name} SOURCES test_${name}.c fixture.c shell.c LIBRARIES pith_workloads)
    add_dependencies(test_${name} pith_command)
endforeach()
