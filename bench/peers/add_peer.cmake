# add_peer(<name> SOURCES <file>... [LIBRARIES <library>...] [OPTIONS <compiler option>...])
#
# Builds <name>.so. It exports only `bench_peer`, so that two builds of one library can share a process.
function(add_peer name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;OPTIONS")
    add_library(${name} MODULE ${arg_SOURCES})
    set_target_properties(${name} PROPERTIES PREFIX "")
    target_include_directories(${name} PRIVATE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
    target_compile_definitions(${name} PRIVATE _GNU_SOURCE
        "$<$<COMPILE_LANGUAGE:C>:COMPILER=\"${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}\">")
    target_compile_options(${name} PRIVATE "$<$<COMPILE_LANGUAGE:C,CXX>:${PEER_FLAGS}>" ${arg_OPTIONS})
    target_link_libraries(${name} PRIVATE ${arg_LIBRARIES})
    target_link_options(${name} PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map")
endfunction()

# The same for a module that compiles bench/loops, with loops/pith/kernel.h in place of Pith's own.
function(add_loops_peer name)
    add_peer(${name} ${ARGN})
    target_include_directories(${name} PRIVATE
        "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/loops" "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../include")
endfunction()
