add_executable(pith_kernels advice.c compiler.c declarations.c device_text.c doubles.c frames.c lexer.c lint.c main.c
    mistakes.c signature.c subset.c support.c traits.c units.c verify.c)
add_executable(Pith::kernels ALIAS pith_kernels)
pith_strict(pith_kernels)
target_include_directories(pith_kernels PRIVATE "${PROJECT_SOURCE_DIR}/src" ${xxhash_INCLUDE_DIRS})
target_link_libraries(pith_kernels PRIVATE pith_runtime)
set_target_properties(pith_kernels PROPERTIES OUTPUT_NAME pith-kernels RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
