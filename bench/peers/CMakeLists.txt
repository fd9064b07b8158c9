# A module for each peer that is installed; bench/driver/peer_registry.c lists them. None of them links Pith.
cmake_minimum_required(VERSION 3.22)
project(PithPeers LANGUAGES C)

set(PEER_FLAGS -O3 -march=native CACHE STRING "How the peers' code for the CPU is optimised")
set(PEER_ISPC_FLAGS -O3 --target=host CACHE STRING "The same for ISPC")
set(CMAKE_CUDA_ARCHITECTURES 80 90 CACHE STRING "")
set(CMAKE_CUDA_RUNTIME_LIBRARY Shared)
set(CMAKE_BUILD_TYPE Release)

include(CheckLanguage)
include(add_peer.cmake)
find_package(OpenMP REQUIRED COMPONENTS C)
find_package(PkgConfig REQUIRED)

# ---- On the CPU ----

add_peer(plain_openmp SOURCES plain_openmp.c LIBRARIES OpenMP::OpenMP_C m)
add_loops_peer(loops_openmp SOURCES loops/openmp.c LIBRARIES OpenMP::OpenMP_C m)
add_loops_peer(loops_fast_math SOURCES loops/openmp.c LIBRARIES OpenMP::OpenMP_C m OPTIONS -ffast-math)

find_program(ISPC ispc)
if(ISPC)
    execute_process(COMMAND ${ISPC} --version OUTPUT_VARIABLE ispc_banner)
    string(REGEX MATCH "[0-9]+\\.[0-9.]+" ispc_version "${ispc_banner}")
    add_custom_command(OUTPUT gangs.o gangs_ispc.h DEPENDS loops/gangs.ispc VERBATIM
        COMMAND ${ISPC} ${PEER_ISPC_FLAGS} --pic "${PROJECT_SOURCE_DIR}/loops/gangs.ispc" -o gangs.o -h gangs_ispc.h)
    add_peer(loops_ispc SOURCES loops/ispc.c gangs.o LIBRARIES OpenMP::OpenMP_C
        OPTIONS "-I${PROJECT_BINARY_DIR}" "-DISPC_VERSION=\"${ispc_version}\"")
endif()

pkg_check_modules(openblas IMPORTED_TARGET openblas)
if(openblas_FOUND)
    add_peer(openblas SOURCES cblas.c LIBRARIES PkgConfig::openblas)
endif()

# MKL's GNU layer keeps a second OpenMP library out of the process.
find_path(MKL_HEADERS mkl_cblas.h HINTS ENV MKLROOT PATH_SUFFIXES include mkl)
find_path(MKL_ARCHIVES libmkl_core.a HINTS ENV MKLROOT "${MKL_HEADERS}/.."
    PATH_SUFFIXES lib lib/intel64 ../lib/${CMAKE_LIBRARY_ARCHITECTURE})
if(MKL_HEADERS AND MKL_ARCHIVES)
    add_library(static_mkl INTERFACE)
    target_include_directories(static_mkl SYSTEM INTERFACE ${MKL_HEADERS})
    target_compile_definitions(static_mkl INTERFACE WITH_MKL)
    target_link_libraries(static_mkl INTERFACE -Wl,--start-group ${MKL_ARCHIVES}/libmkl_intel_lp64.a
        ${MKL_ARCHIVES}/libmkl_gnu_thread.a ${MKL_ARCHIVES}/libmkl_core.a -Wl,--end-group gomp m dl)
    add_peer(mkl SOURCES cblas.c LIBRARIES static_mkl)
    add_peer(mkl_sparse SOURCES sparse/mkl.c LIBRARIES static_mkl)
endif()

# These modules each run a program, which lies beside them.
add_peer(scipy_sparse SOURCES sparse/scipy.c sparse/process.c LIBRARIES OpenMP::OpenMP_C ${CMAKE_DL_LIBS})
configure_file(sparse/scipy_program.py scipy_program.py COPYONLY)

pkg_check_modules(petsc IMPORTED_TARGET PETSc>=3.18)
find_package(MPI QUIET COMPONENTS C)
if(petsc_FOUND AND MPI_FOUND)
    add_peer(petsc SOURCES sparse/petsc.c sparse/process.c LIBRARIES OpenMP::OpenMP_C ${CMAKE_DL_LIBS})
    add_peer(hypre SOURCES sparse/petsc.c sparse/process.c LIBRARIES OpenMP::OpenMP_C ${CMAKE_DL_LIBS}
        OPTIONS -DWITH_HYPRE)
    add_executable(petsc_program sparse/petsc_program.c)
    target_compile_definitions(petsc_program PRIVATE _GNU_SOURCE)
    target_link_libraries(petsc_program PRIVATE PkgConfig::petsc MPI::MPI_C m)
endif()

# ---- On CUDA ----

check_language(CUDA)
if(CMAKE_CUDA_COMPILER)
    enable_language(CUDA)
    find_package(CUDAToolkit REQUIRED)
    add_peer(cublas SOURCES cublas.c LIBRARIES CUDA::cublas CUDA::cudart)
    add_peer(cusparse SOURCES sparse/cusparse.cu LIBRARIES CUDA::cusparse CUDA::cublas)
    add_peer(cub SOURCES cub.cu)
    add_peer(cuda_driver SOURCES cuda_driver.cu LIBRARIES CUDA::cuda_driver)
    add_loops_peer(loops_cuda SOURCES loops/cuda.cu)
    add_loops_peer(loops_cuda_int SOURCES loops/cuda.cu OPTIONS -DPEER_INDEX=int)
endif()

# ---- Kokkos, built with position-independent code, for each space that it has ----

check_language(CXX)
if(CMAKE_CXX_COMPILER)
    enable_language(CXX)
    find_package(Kokkos 4.3 QUIET COMPONENTS separable_compilation) # or it takes over every target
endif()
if(Kokkos_FOUND AND Kokkos_ENABLE_OPENMP)
    add_peer(kokkos_openmp SOURCES kokkos/module.cpp LIBRARIES Kokkos::kokkos OPTIONS -DPEER_SPACE=OpenMP)
    add_peer(kokkos_fast_math SOURCES kokkos/module.cpp LIBRARIES Kokkos::kokkos m
        OPTIONS -DPEER_SPACE=OpenMP -ffast-math)
    add_loops_peer(loops_kokkos_openmp SOURCES loops/kokkos.cpp LIBRARIES Kokkos::kokkos OPTIONS -DPEER_SPACE=OpenMP)
endif()
if(Kokkos_FOUND AND Kokkos_ENABLE_CUDA)
    add_peer(kokkos_cuda SOURCES kokkos/module.cpp LIBRARIES Kokkos::kokkos OPTIONS -DPEER_SPACE=Cuda)
    add_loops_peer(loops_kokkos_cuda SOURCES loops/kokkos.cpp LIBRARIES Kokkos::kokkos OPTIONS -DPEER_SPACE=Cuda)
    add_executable(five_kernels_kokkos ../build_time/with_kokkos.cpp)
    target_link_libraries(five_kernels_kokkos PRIVATE Kokkos::kokkos)
    set(PEER_KOKKOS_VERSION ${Kokkos_VERSION} CACHE INTERNAL "For build_time/run.py")
endif()
foreach(module kokkos_openmp kokkos_fast_math kokkos_cuda loops_kokkos_openmp loops_kokkos_cuda five_kernels_kokkos)
    if(TARGET ${module} AND Kokkos_ENABLE_CUDA)
        kokkos_compilation(TARGET ${module})
    endif()
endforeach()
