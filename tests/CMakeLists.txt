add_library(pith_test_support STATIC support/support.c)
pith_strict(pith_test_support)
target_include_directories(pith_test_support PUBLIC support "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(pith_test_support PUBLIC Pith::pith PkgConfig::cmocka)

add_subdirectory(model)
if(PITH_BUILD_COMMAND)
    add_subdirectory(suite)
endif()
