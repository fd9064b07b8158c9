if(NOT CMAKE_C_COMPILER_ID MATCHES Clang OR NOT PITH_BUILD_COMMAND)
    message(FATAL_ERROR "PITH_FUZZ needs clang and the command")
endif()

# pith_add_fuzzer(<name> <source of the reader>...)
#
# A fuzzer has its own instrumented copy of the reader, and takes the rest from the libraries. Its test is a short
# seeded run, which keeps the inputs that it finds in the build folder.
function(pith_add_fuzzer name)
    set(instrumentation -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
    set(found "${CMAKE_CURRENT_BINARY_DIR}/${name}")
    file(MAKE_DIRECTORY "${found}")
    add_executable(fuzz_${name} fuzz_${name}.c ${ARGN})
    set_target_properties(fuzz_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
    target_include_directories(fuzz_${name} PRIVATE "${PROJECT_SOURCE_DIR}/src")
    target_compile_options(fuzz_${name} PRIVATE -g ${instrumentation})
    target_link_options(fuzz_${name} PRIVATE ${instrumentation})
    target_link_libraries(fuzz_${name} PRIVATE pith_harness ZLIB::ZLIB)
    pith_strict(fuzz_${name})
    pith_register_test(fuzz_${name} ENVIRONMENT OMP_NUM_THREADS=1
        COMMAND fuzz_${name} -seed=1 -runs=20000 "-artifact_prefix=${found}-" "${found}" tests/fuzz/seeds/${name})
endfunction()

file(GLOB reader CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/src/sparse/io/*.c")
pith_add_fuzzer(matrix_market ${reader})
pith_add_fuzzer(npy "${PROJECT_SOURCE_DIR}/bench/harness/npy.c")
