# How the libraries are compiled and linked. Each source is compiled once, for the archive and the shared object.

# Inside another project, a library is built only if something links or installs it.
function(pith_only_if_used target)
    if(NOT PROJECT_IS_TOP_LEVEL AND NOT PITH_INSTALL)
        set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
    endif()
endfunction()

# For an object library that holds a part of Pith.
function(pith_library_settings target)
    pith_strict(${target})
    pith_only_if_used(${target})
    set_target_properties(${target} PROPERTIES UNITY_BUILD OFF C_VISIBILITY_PRESET hidden
        POSITION_INDEPENDENT_CODE ON)
    target_include_directories(${target} PUBLIC "${PROJECT_SOURCE_DIR}/include" PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
    target_link_libraries(${target} PRIVATE OpenMP::OpenMP_C Threads::Threads ${CMAKE_DL_LIBS} PUBLIC m)
endfunction()

# pith_add_libraries(<name> ALIAS <alias> OBJECTS <object library>... USES <library>...)
#
# Makes lib<name>.so and lib<name>.a, as the targets <name>_shared and <name>_static. Pith::<alias>_static is the
# second. So is Pith::<alias>, unless BUILD_SHARED_LIBS is set or the target comes from an installed package.
function(pith_add_libraries name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "ALIAS" "OBJECTS;USES")
    list(TRANSFORM arg_OBJECTS REPLACE ".+" "$<TARGET_OBJECTS:\\0>")
    add_library(${name}_shared SHARED ${arg_OBJECTS})
    add_library(${name}_static STATIC ${arg_OBJECTS})
    foreach(target ${name}_shared ${name}_static)
        pith_only_if_used(${target})
        target_include_directories(${target} INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
        target_link_libraries(${target} PRIVATE ${arg_USES} PUBLIC m)
        set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} LINKER_LANGUAGE C
            ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}" LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
    endforeach()

    set_target_properties(${name}_static PROPERTIES EXPORT_NAME ${arg_ALIAS}_static)
    set(exports "${CMAKE_CURRENT_BINARY_DIR}/exports.map")
    set(writer "${PROJECT_SOURCE_DIR}/cmake/WriteExports.cmake")
    set_target_properties(${name}_shared PROPERTIES EXPORT_NAME ${arg_ALIAS} LINK_DEPENDS "${writer}" SOVERSION ${PITH_ABI})
    add_custom_command(TARGET ${name}_shared PRE_LINK VERBATIM COMMAND "${CMAKE_COMMAND}"
        "-DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}" -DVERSION=${PROJECT_VERSION} "-DOUTPUT=${exports}" -P "${writer}")
    # Pith's calls to itself skip the PLT. Plug-ins may share its devices and views, so it stays loaded.
    target_link_options(${name}_shared PRIVATE "LINKER:--version-script=${exports}"
        LINKER:-Bsymbolic-functions LINKER:-z,nodelete LINKER:--as-needed
        -fno-fast-math) # or loading it would flush the whole process's subnormal numbers
    if(NOT PITH_SANITIZE)
        target_link_options(${name}_shared PRIVATE LINKER:--no-undefined)
    endif()

    add_library(Pith::${arg_ALIAS}_static ALIAS ${name}_static)
    if(BUILD_SHARED_LIBS AND NOT PITH_BUILD_TESTS) # some tests call what a shared library hides
        add_library(Pith::${arg_ALIAS} ALIAS ${name}_shared)
    else()
        add_library(Pith::${arg_ALIAS} ALIAS ${name}_static)
    endif()
endfunction()
