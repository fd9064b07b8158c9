set(compiler "${CMAKE_C_COMPILER}")
if(PITH_SANITIZE) # which also shows that the kernels have no undefined behaviour
    string(APPEND compiler " -fsanitize=${PITH_SANITIZE} -fno-sanitize-recover=all")
endif()

# Each device gets kernels of its own, so that a run of the suite tries as many as it can.
function(add_random_kernels device seed kernels level)
    pith_register_test(random_kernels.${device} DEVICE ${device} ENVIRONMENT PYTHONDONTWRITEBYTECODE=1
        COMMAND sh -c "command -v python3 >/dev/null || exit ${PITH_SKIPPED}; exec python3 \"$@\"" sh
            tests/compiler/random_kernels.py "${PROJECT_BINARY_DIR}" --devices ${device} --seed ${seed}
            --kernels ${kernels} --levels ${level} --cc "${compiler}"
            "--libraries=${OpenMP_C_FLAGS} -pthread -lm -lz -ldl")
endfunction()

if(NOT CMAKE_CROSSCOMPILING)
    add_random_kernels(serial 100 8 3)
    add_random_kernels(openmp 200 20 0)
    add_random_kernels(check 300 12 0)
    add_random_kernels(opencl 400 8 0)
    add_random_kernels(cuda 500 25 0)
endif()
