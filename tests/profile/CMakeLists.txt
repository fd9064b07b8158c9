add_executable(profile_subject subject.c)
target_link_libraries(profile_subject PRIVATE Pith::pith Threads::Threads)
pith_add_kernels(profile_subject subject_kernels.h)

add_library(profile_tool MODULE tool.c)
target_include_directories(profile_tool PRIVATE "${PROJECT_SOURCE_DIR}/src")

pith_add_test(test_profile SOURCES test_profile.c findings.c LIBRARIES pith_test_shell
    DEVICES openmp check opencl cuda)
pith_add_test(test_profile_settings SOURCES test_profile_settings.c findings.c LIBRARIES pith_test_shell)
add_dependencies(test_profile_settings pith_command)

foreach(helper profile_subject profile_tool)
    pith_strict(${helper})
    set_target_properties(${helper} PROPERTIES
        RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests" LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
    add_dependencies(test_profile ${helper})
    add_dependencies(test_profile_settings ${helper})
endforeach()
