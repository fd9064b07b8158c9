# A demanding user: C++ beside C, link-time optimisation, -ffast-math, the archives, and MPI if Pith has it.
cmake_minimum_required(VERSION 3.22)
project(App LANGUAGES C CXX)
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ON)
add_compile_options(-O3 -ffast-math -march=native)

find_package(Pith 1 REQUIRED COMPONENTS static OPTIONAL_COMPONENTS mpi)

add_executable(app main.c)
set_source_files_properties(main.c PROPERTIES LANGUAGE CXX)
target_link_libraries(app PRIVATE Pith::pith_static)
pith_add_kernels(app kernels.h for_c_alone.h)
target_compile_definitions(app PRIVATE "$<$<COMPILE_LANGUAGE:C>:WORDS=unsigned int>")
target_compile_options(app PRIVATE "$<$<COMPILE_LANGUAGE:C>:-funsigned-char;SHELL:-D BITS=8>")
set_target_properties(app PROPERTIES C_STANDARD 11 C_EXTENSIONS OFF COMPILE_FLAGS "-DLEAST=0 -DMOST=255")

if(Pith_mpi_FOUND)
    set_source_files_properties(ranks.c PROPERTIES LANGUAGE CXX)
    foreach(library mpi mpi_static)
        add_executable(with_${library} ranks.c)
        target_link_libraries(with_${library} PRIVATE Pith::${library})
    endforeach()
endif()
