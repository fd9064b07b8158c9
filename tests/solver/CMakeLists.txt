pith_add_test(test_solvers SOURCES test_solvers.c system.c LIBRARIES many_cores
    DEVICES serial openmp check opencl cuda)
pith_add_test(test_solver_stops SOURCES test_solver_stops.c system.c DEVICES openmp check opencl cuda)
pith_add_test(test_preconditioners SOURCES test_preconditioners.c system.c LIBRARIES many_cores DEVICES openmp check opencl cuda)
pith_add_test(test_default_solver SOURCES test_default_solver.c system.c DEVICES openmp cuda)

if(PITH_BUILD_COMMAND)
    pith_add_test(test_matrix_commands SOURCES test_matrix_commands.c LIBRARIES pith_test_shell)
    add_dependencies(test_matrix_commands pith_command)
endif()
