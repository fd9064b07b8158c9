# A folder's C files are its sources, and its *_kernels.h files are its kernels.
function(pith_add_folders target)
    foreach(folder IN LISTS ARGN)
        file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.c)
        file(GLOB_RECURSE kernels CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" ${folder}/*_kernels.h)
        target_sources(${target} PRIVATE ${sources})
        pith_add_kernels(${target} ${kernels})
    endforeach()
endfunction()

# The runtime holds no kernel. The build step links it, to compile the kernels of the rest.
add_library(pith_runtime OBJECT)
pith_library_settings(pith_runtime)
pith_add_folders(pith_runtime runtime)
target_include_directories(pith_runtime SYSTEM PRIVATE ${xxhash_INCLUDE_DIRS} ${jansson_INCLUDE_DIRS} ${PITH_OPENCL_HEADERS})

add_library(pith_library OBJECT)
pith_library_settings(pith_library)
pith_add_folders(pith_library algorithms vector sparse solver bridge)
target_link_libraries(pith_library PRIVATE ZLIB::ZLIB)
target_include_directories(pith_library SYSTEM PRIVATE ${PITH_KLU_HEADERS})

pith_add_libraries(pith ALIAS pith OBJECTS pith_runtime pith_library
    USES ${PITH_KLU} ZLIB::ZLIB OpenMP::OpenMP_C Threads::Threads ${CMAKE_DL_LIBS})
