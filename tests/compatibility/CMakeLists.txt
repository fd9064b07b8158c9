# The promises of docs/compatibility.md. `make record` brings released/ up to date.
pith_add_test(test_stored_files SOURCES test_stored_files.c LIBRARIES pith_suite_fixtures)
target_compile_definitions(test_stored_files PRIVATE "STORED=\"${CMAKE_CURRENT_SOURCE_DIR}/format-1\"")
add_dependencies(test_stored_files pith_command)

foreach(check abi names)
    pith_register_test(released_${check}
        COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${check}.sh" "${PROJECT_BINARY_DIR}" "${CMAKE_C_COMPILER}")
endforeach()
set_tests_properties(released_abi released_names PROPERTIES LABELS once)
