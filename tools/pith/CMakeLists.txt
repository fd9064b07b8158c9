# What pith and pith-mpi share. Each supplies its own communicator.c.
add_library(pith_command_parts STATIC matrix_input.c solve.c)
target_link_libraries(pith_command_parts PUBLIC pith_support)
pith_strict(pith_command_parts)

add_executable(pith_command
    backends.c devices.c result_writer.c list.c main.c plan.c run.c sweep.c table.c
    compare.c comparison.c comparison_table.c report.c report_folder.c report_request.c runs.c
    matrix.c communicator.c)
set_target_properties(pith_command PROPERTIES OUTPUT_NAME pith RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(pith_command PRIVATE pith_command_parts pith_workloads)
pith_strict(pith_command)

# `pith report` looks for its Python package where it is installed, and then at this link beside the command.
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/tools/report" "${PROJECT_BINARY_DIR}/pith-report" SYMBOLIC)

add_custom_target(pith_commands DEPENDS pith_command)

if(MPI_FOUND)
    add_executable(pith_mpi_command mpi/main.c mpi/communicator.c mpi/euler.c)
    set_target_properties(pith_mpi_command PROPERTIES OUTPUT_NAME pith-mpi RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    target_link_libraries(pith_mpi_command PRIVATE pith_command_parts pith_workloads Pith::mpi)
    pith_strict(pith_mpi_command)
    add_dependencies(pith_commands pith_mpi_command)
endif()
