add_library(pith_test_shell STATIC shell.c)
target_link_libraries(pith_test_shell PUBLIC pith_test_fixture)
pith_strict(pith_test_shell)

pith_add_test(test_trial SOURCES test_trial.c LIBRARIES pith_test_shell DEVICES serial openmp check opencl cuda)
pith_add_test(test_inputs SOURCES test_inputs.c LIBRARIES pith_test_shell)

foreach(name claims command command_files compare file_forms pictures sweeps)
    pith_add_test(test_${name} SOURCES test_${name}.c LIBRARIES pith_test_shell)
    add_dependencies(test_${name} pith_command)
endforeach()
