add_library(math_samples STATIC samples.c)
target_include_directories(math_samples PUBLIC "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(math_samples PUBLIC pith_test_support)
target_compile_options(math_samples PRIVATE -ffp-contract=off)
pith_add_kernels(math_samples strict_kernels.h)
pith_strict(math_samples)

pith_add_test(test_math_errors SOURCES test_math_errors.c exact.c KERNELS contracted_kernels.h LIBRARIES math_samples mpfr
    DEVICES openmp)
pith_add_test(test_math_bits SOURCES test_math_bits.c KERNELS native_kernels.h LIBRARIES math_samples
    DEVICES serial openmp check opencl cuda)
pith_register_test(test_coefficients COMMAND /usr/bin/python3 "${PROJECT_SOURCE_DIR}/scripts/write_coefficients.py" --check)

add_executable(try_every_float try_every_float.c exact.c)
set_target_properties(try_every_float PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
target_link_libraries(try_every_float PRIVATE math_samples mpfr OpenMP::OpenMP_C)
pith_strict(try_every_float)
