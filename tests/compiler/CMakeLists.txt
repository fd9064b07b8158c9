set(python sh -c "command -v python3 >/dev/null || exit ${PITH_SKIPPED} && exec python3 -B \"$@\"" sh)
set(compiler "${CMAKE_C_COMPILER}")
if(PITH_SANITIZE) # which also shows that the kernels have no undefined behaviour
    string(APPEND compiler " -fsanitize=${PITH_SANITIZE} -fno-sanitize-recover=all")
endif()

# Each device gets kernels of its own, so that a run of the suite tries as many as it can.
function(add_random_kernels family device seed kernels level)
    pith_register_test(random_kernels.${family}.${device} DEVICE ${device}
        COMMAND ${python} tests/compiler/random_kernels.py "${PROJECT_BINARY_DIR}" --family ${family}
            --devices ${device} --seed ${seed} --kernels ${kernels} --levels ${level} --cc "${compiler}"
            "--libraries=${OpenMP_C_FLAGS} -pthread -lm -lz -ldl")
endfunction()

if(NOT CMAKE_CROSSCOMPILING)
    add_random_kernels(semantics serial 100 8 3)
    add_random_kernels(semantics openmp 200 20 0)
    add_random_kernels(semantics check 300 12 0)
    add_random_kernels(semantics opencl 400 8 0)
    add_random_kernels(semantics cuda 500 25 0)

    add_random_kernels(loops serial 1000 75 3)
    add_random_kernels(loops openmp 2000 75 3)
    add_random_kernels(loops check 3000 25 3) # which shows that the generator keeps Pith's rules
    add_random_kernels(loops opencl 4000 12 3)
    add_random_kernels(loops cuda 5000 25 3)
endif()

add_executable(fuzz_front_end fuzz_front_end.c "$<FILTER:$<TARGET_OBJECTS:pith_compiler>,EXCLUDE,/main[.]c>")
pith_strict(fuzz_front_end)
target_include_directories(fuzz_front_end PRIVATE $<TARGET_PROPERTY:pith_compiler,INCLUDE_DIRECTORIES>)
target_link_libraries(fuzz_front_end PRIVATE pith_runtime PkgConfig::jansson)
set_target_properties(fuzz_front_end PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")

if(NOT CMAKE_CROSSCOMPILING)
    pith_register_test(test_limits COMMAND ${python} tests/compiler/test_limits.py $<TARGET_FILE:pith_kernels>
        "${CMAKE_C_COMPILER}")
    pith_register_test(test_explain COMMAND ${python} tests/compiler/test_explain.py $<TARGET_FILE:pith_kernels>
        "${CMAKE_C_COMPILER}")
    set_tests_properties(test_limits test_explain PROPERTIES LABELS once)
    pith_register_test(fuzz_front_end COMMAND fuzz_front_end 0 300
        tests/compiler/seed_kernels.h tests/model/pass_kernels.h tests/model/language_kernels.h tests/model/range_kernels.h
        tests/model/reduction_kernels.h tests/model/scan_kernels.h tests/model/team_kernels.h
        examples/lattice_boltzmann/kernels.h examples/molecular_dynamics/kernels.h
        -- "${CMAKE_C_COMPILER}" -Iinclude -Itests/model)
endif()
