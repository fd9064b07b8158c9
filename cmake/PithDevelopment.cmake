# How Pith's own code is built and tested. Nothing here reaches a user's targets.

# What is built names its sources from the tree's root, and a builder's -ffast-math does not reach its arithmetic.
function(pith_strict target)
    target_compile_definitions(${target} PRIVATE _GNU_SOURCE)
    set(for_c -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes -Wvla
        $<$<C_COMPILER_ID:Clang>:-Wno-enum-float-conversion> # our enumerators are plain numbers
        "-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=")
    list(TRANSFORM for_c REPLACE ".+" "$<$<COMPILE_LANGUAGE:C>:\\0>")
    target_compile_options(${target} PRIVATE -Wall -Wextra ${for_c} $<$<COMPILE_LANG_AND_ID:Fortran,GNU>:-std=f2018>
        $<$<BOOL:${PITH_WERROR}>:-Werror> -fno-fast-math)
endfunction()

if(PITH_SANITIZE)
    add_compile_options(-fsanitize=${PITH_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${PITH_SANITIZE})
endif()

# A program that exits with this status was skipped, because what it tests is absent.
set(PITH_SKIPPED 77)

# pith_register_test(<name> [DEVICE <device>] COMMAND <command>...)
function(pith_register_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "DEVICE" "COMMAND;ENVIRONMENT")
    add_test(NAME ${name} COMMAND ${arg_COMMAND} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
    set(environment
        "PITH_DEVICE=${arg_DEVICE}" "PITH_CACHE_DIR=${PITH_TEST_CACHE}/pith" "POCL_CACHE_DIR=${PITH_TEST_CACHE}/pocl"
        "POCL_WORK_GROUP_SPECIALIZATION=0" # or PoCL compiles each kernel twice
        "PITH_POISON_SCRATCH=1" "OMP_WAIT_POLICY=passive"
        "LSAN_OPTIONS=suppressions=${PROJECT_SOURCE_DIR}/tests/support/leaks.supp"
        ${arg_ENVIRONMENT})
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE ${PITH_SKIPPED} TIMEOUT 900
        ENVIRONMENT "${environment}" LABELS "${arg_DEVICE}")
endfunction()

# pith_add_test(<name> SOURCES <file>... [KERNELS <file>...] [LIBRARIES <library>...] [DEVICES <device>...])
#
# Builds the cmocka program tests/<name>, and runs it once on each device, or once if none is named.
function(pith_add_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;KERNELS;LIBRARIES;DEVICES")
    add_executable(${name} ${arg_SOURCES})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
    target_link_libraries(${name} PRIVATE pith_test_support ${arg_LIBRARIES})
    pith_strict(${name})
    pith_add_kernels(${name} ${arg_KERNELS})
    foreach(device IN LISTS arg_DEVICES)
        pith_register_test(${name}.${device} DEVICE ${device} COMMAND ${name})
    endforeach()
    if(serial IN_LIST arg_DEVICES) # openmp runs the widest instruction set, and these two the others
        set_property(TEST ${name}.serial APPEND PROPERTY ENVIRONMENT PITH_ISA=baseline)
        pith_register_test(${name}.serial.avx2 DEVICE serial COMMAND ${name} ENVIRONMENT PITH_ISA=avx2)
    endif()
    if(NOT arg_DEVICES)
        pith_register_test(${name} COMMAND ${name})
    endif()
endfunction()

# What lets Open MPI start more ranks than there are cores, as root, and keeps them to this machine.
set(PITH_MPI_ENVIRONMENT
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
    OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_plm=isolated OMPI_MCA_pml=ob1
    OMPI_MCA_btl=self,vader OMPI_MCA_btl_vader_single_copy_mechanism=none OMPI_MCA_oob_tcp_if_include=lo
    OMPI_MCA_odls_base_sigkill_timeout=0
    ASAN_OPTIONS=leak_check_at_exit=0) # MPI_Finalize leaks, so tests/mpi/ranks.c looks before it

# pith_register_mpi_test(<name> <target> <device> <ranks> [<variable>=<value>...]); skipped if MPI was not found.
function(pith_register_mpi_test name target device ranks)
    set(command sh -c "exit ${PITH_SKIPPED}")
    if(MPI_FOUND)
        set(command ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} ${MPIEXEC_PREFLAGS} $<TARGET_FILE:${target}>)
    endif()
    pith_register_test(${name}.${device}.${ranks} DEVICE ${device} COMMAND ${command}
        ENVIRONMENT ${PITH_MPI_ENVIRONMENT} ${ARGN})
    set_tests_properties(${name}.${device}.${ranks} PROPERTIES TIMEOUT 300 SKIP_REGULAR_EXPRESSION "${device} is absent")
endfunction()
