# Only --verify and --interface use the runtime, so a unit depends on these objects alone.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(pith_compiler OBJECT ${sources})
pith_strict(pith_compiler)
target_include_directories(pith_compiler PRIVATE . "${PROJECT_SOURCE_DIR}/src" "${PROJECT_SOURCE_DIR}/include"
    ${xxhash_INCLUDE_DIRS} ${jansson_INCLUDE_DIRS})

add_executable(pith_kernels)
add_executable(Pith::kernels ALIAS pith_kernels)
target_link_libraries(pith_kernels PRIVATE pith_compiler pith_runtime PkgConfig::jansson)
set_target_properties(pith_kernels PROPERTIES OUTPUT_NAME pith-kernels RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
