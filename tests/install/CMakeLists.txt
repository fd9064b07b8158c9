# Pith as its users get it. program/ is a user's program; the other folders are ways to build it.
function(pith_script_test name script)
    pith_register_test(install.${name} COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/test_${script}.sh" ${ARGN}
        ENVIRONMENT "SOURCE=${PROJECT_SOURCE_DIR}" "BUILD=${PROJECT_BINARY_DIR}" VERSION=${PROJECT_VERSION}
            "PACKAGES=${CMAKE_CURRENT_BINARY_DIR}/packages" "CMAKE=${CMAKE_COMMAND}" "CPACK=${CMAKE_CPACK_COMMAND}"
            "CC=${CMAKE_C_COMPILER}" "MPICC=${MPI_C_COMPILER}" ${PITH_MPI_ENVIRONMENT})
    set_tests_properties(install.${name} PROPERTIES LABELS once)
endfunction()

file(GLOB_RECURSE headers CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/include/*.h")
list(FILTER headers EXCLUDE REGEX "/mpi[a-z_]*[.]h$")
add_library(both_kernels STATIC)
target_link_libraries(both_kernels PUBLIC Pith::pith)
pith_add_kernels(both_kernels both_kernels.h)
pith_strict(both_kernels)

add_executable(both both.c)
target_link_libraries(both PRIVATE both_kernels)
pith_strict(both)
target_compile_options(both PRIVATE -Wno-sign-conversion) # its extents are size_t on purpose
pith_register_test(install.c COMMAND both)

# A user's build would lack the sanitizers' run-time libraries.
if(PITH_SANITIZE)
    return()
endif()

pith_script_test(exports exports $<TARGET_FILE:pith_shared> ${headers})
if(MPI_FOUND)
    pith_script_test(mpi_exports exports $<TARGET_FILE:pith_mpi_shared> "${PROJECT_SOURCE_DIR}/include/pith/mpi.h"
        "${PROJECT_SOURCE_DIR}/include/pith/mpi_grid.h")
    list(TRANSFORM MPI_C_INCLUDE_DIRS PREPEND -isystem OUTPUT_VARIABLE mpi_flags)
    list(APPEND mpi_flags -pthread)
endif()
foreach(compiler g++ clang++)
    pith_script_test(${compiler} cxx ${compiler} $<TARGET_FILE:both_kernels> $<TARGET_FILE:pith_shared> ${mpi_flags})
endforeach()

pith_script_test(fetch_content fetch_content)
set_tests_properties(install.fetch_content PROPERTIES COST 100) # so that it starts early
if(PITH_INSTALL AND PITH_BUILD_COMMAND AND PROJECT_IS_TOP_LEVEL)
    pith_script_test(wheel wheel)
    set_tests_properties(install.wheel PROPERTIES COST 100)
    pith_script_test(missing_packages missing_packages)
    pith_script_test(packages packages)
    set_tests_properties(install.packages PROPERTIES FIXTURES_SETUP packages)
    foreach(name find_package pkg_config commands emulator meson fortran)
        pith_script_test(${name} ${name})
        set_tests_properties(install.${name} PROPERTIES FIXTURES_REQUIRED packages)
    endforeach()
endif()
