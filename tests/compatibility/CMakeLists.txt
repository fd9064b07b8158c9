# The promises of docs/compatibility.md. `make record` brings names.txt up to date.
pith_add_test(test_stored_files SOURCES test_stored_files.c LIBRARIES pith_test_shell)
target_compile_definitions(test_stored_files PRIVATE "STORED=\"${CMAKE_CURRENT_SOURCE_DIR}/format-1\"")
add_dependencies(test_stored_files pith_command)

pith_register_test(released_names
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/names.sh" "${PROJECT_BINARY_DIR}" "${CMAKE_C_COMPILER}")
set_tests_properties(released_names PROPERTIES LABELS once)
