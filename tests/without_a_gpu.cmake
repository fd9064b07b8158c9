# What can be learnt about GPU code on a machine that has no GPU. Included once every kernel file is known.

# NVRTC compiles each kernel file to machine code. So does clang for an AMD GPU, but only in `ctest -C amd`, where
# an absent compiler is a failure.
get_property(kernel_files GLOBAL PROPERTY PITH_KERNEL_FILES)
foreach(entry IN LISTS kernel_files)
    string(REPLACE "|" ";" entry "${entry}")
    list(GET entry 0 target)
    list(GET entry 1 source)
    file(RELATIVE_PATH name "${PROJECT_SOURCE_DIR}" "${source}")
    if(NOT TEST nvrtc.${name})
        set(includes "-I$<JOIN:$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>,;-I>")
        add_test(NAME nvrtc.${name} COMMAND_EXPAND_LISTS
            COMMAND Pith::kernels "${source}" --verify cuda -- "${CMAKE_C_COMPILER}" "${includes}")
        set_tests_properties(nvrtc.${name} PROPERTIES SKIP_RETURN_CODE 3 LABELS nvrtc
            ENVIRONMENT "ASAN_OPTIONS=detect_leaks=0")
        add_test(NAME amd.${name} CONFIGURATIONS amd COMMAND_EXPAND_LISTS WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
            COMMAND Pith::kernels "${source}" --verify exec:tests/platforms/compile-for-amd
                    -- "${CMAKE_C_COMPILER}" "${includes}")
        set_tests_properties(amd.${name} PROPERTIES LABELS amd ENVIRONMENT "ASAN_OPTIONS=detect_leaks=0")
    endif()
endforeach()

# Oclgrind simulates an OpenCL device, and reports data races, divergent barriers and bad accesses.
find_library(PITH_OCLGRIND oclgrind-rt-icd PATH_SUFFIXES oclgrind)
file(WRITE "${PROJECT_BINARY_DIR}/oclgrind/oclgrind.icd" "${PITH_OCLGRIND}\n")
set(findings "data race|divergence detected|Invalid (read|write|memory)|OCLGRIND FATAL")

function(pith_simulate name filter)
    if(PITH_OCLGRIND)
        pith_register_test(oclgrind.${name} DEVICE opencl COMMAND ${ARGN} ENVIRONMENT "PITH_TEST_FILTER=${filter}"
            "OCL_ICD_VENDORS=${PROJECT_BINARY_DIR}/oclgrind" OCLGRIND_DATA_RACES=1 OCLGRIND_MAX_ERRORS=5
            OCLGRIND_BUILD_OPTIONS=-cl-opt-disable PITH_POISON_SCRATCH=0)
    else()
        pith_register_test(oclgrind.${name} COMMAND sh -c "exit ${PITH_SKIPPED}")
    endif()
    set_tests_properties(oclgrind.${name} PROPERTIES LABELS oclgrind FAIL_REGULAR_EXPRESSION "${findings}| 0 test\\(s\\) run")
endfunction()

pith_simulate(members collectives_among_members test_teams)
pith_simulate(lanes collectives_among_lanes test_teams)
pith_simulate(scratch scratch_* test_teams)
pith_simulate(reductions results_can_stay_* test_reductions)
pith_simulate(example "" 05_teams)

# The workloads whose teams share memory, and softmax for its nested reductions. The simulator is slow, so some
# run below their small size.
if(PITH_BUILD_COMMAND)
    set(smaller_adamw --set pairs=1031)
    set(smaller_cbsfil --set width=71 --set height=43)
    set(smaller_extend2 --set n_pairs=2 --set max_query=40 --set max_target=30)
    set(smaller_michalewicz --set n=401)
    set(smaller_projectile --set n=1009)
    set(smaller_pso --set n_particles=37 --set iterations=2)
    set(smaller_softmax --set rows=5)
    file(GLOB workloads RELATIVE "${PROJECT_SOURCE_DIR}/bench/workloads" "${PROJECT_SOURCE_DIR}/bench/workloads/*/kernels.h")
    foreach(kernels IN LISTS workloads)
        file(STRINGS "${PROJECT_SOURCE_DIR}/bench/workloads/${kernels}" waits REGEX "pith_(team|vector)_barrier")
        get_filename_component(name "${kernels}" DIRECTORY)
        if(waits OR name STREQUAL softmax)
            string(REPLACE "_" "-" workload ${name})
            pith_simulate(${name} "" pith_command run ${workload} --size small --all-variants --repeat 1 ${smaller_${name}})
        endif()
    endforeach()
endif()

# And it does report a race: this program leaves a barrier out.
pith_simulate(finds_a_race a_missing_barrier test_check_device)
set_tests_properties(oclgrind.finds_a_race PROPERTIES FAIL_REGULAR_EXPRESSION "" PASS_REGULAR_EXPRESSION "data race")
