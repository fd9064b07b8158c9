# The manual's code compiles, and its links lead somewhere. blocks.awk says how a page marks its code.

# A fragment is not indented like its wrapper, and need not use all that is declared.
set(flags -std=gnu11 -fopenmp -Wall -Wextra -Wpedantic -Wno-misleading-indentation -Wno-unused -Wno-unused-parameter
    -Werror=implicit-function-declaration -Werror=incompatible-pointer-types -Werror=int-conversion)
if(PITH_WERROR)
    list(APPEND flags -Werror)
endif()
if(PITH_SANITIZE)
    list(APPEND flags -fsanitize=${PITH_SANITIZE})
endif()
list(JOIN flags " " flags)

function(pith_manual_test name script)
    set(folders include src tools bench bench/peers)
    list(TRANSFORM folders PREPEND "${PROJECT_SOURCE_DIR}/")
    list(APPEND folders ${jansson_INCLUDE_DIRS} ${MPI_C_INCLUDE_DIRS})
    list(JOIN folders ":" folders)
    pith_register_test(manual.${name} DEVICE check
        COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/${script}" "${CMAKE_CURRENT_BINARY_DIR}/${name}" ${ARGN}
        ENVIRONMENT "CC=${CMAKE_C_COMPILER}" "CFLAGS=${flags}" "CPATH=${folders}" "HEADERS=${PROJECT_SOURCE_DIR}/include"
            "KERNELS=$<TARGET_FILE:Pith::kernels>" "LIBRARY=$<TARGET_FILE:Pith::pith>")
    set_property(TEST manual.${name} APPEND PROPERTY LABELS once)
endfunction()

file(GLOB pages CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/*.md" "${PROJECT_SOURCE_DIR}/docs/*.md")
foreach(page IN LISTS pages)
    get_filename_component(name ${page} NAME_WE)
    if(name STREQUAL mpi AND NOT MPI_FOUND)
        pith_register_test(manual.${name} COMMAND sh -c "exit ${PITH_SKIPPED}")
    else()
        pith_manual_test(${name} check_page.sh ${page})
    endif()
endforeach()
pith_manual_test(finds_faults test_faults.sh)

find_package(Python3 3.11 COMPONENTS Interpreter)
if(Python3_FOUND)
    pith_register_test(manual.reference_is_current
        COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/test_reference.sh" "${CMAKE_CURRENT_BINARY_DIR}/reference_is_current"
        ENVIRONMENT "PYTHON=${Python3_EXECUTABLE}")
    set_property(TEST manual.reference_is_current APPEND PROPERTY LABELS once)
endif()
