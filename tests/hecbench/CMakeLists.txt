find_package(Python3 3.11 COMPONENTS Interpreter)
if(Python3_FOUND)
    pith_register_test(test_hecbench COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/test_hecbench.py"
        ENVIRONMENT "PITH=$<TARGET_FILE:pith_command>")
endif()
