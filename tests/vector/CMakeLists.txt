foreach(name test_vector_updates test_vector_reductions)
    pith_add_test(${name} SOURCES ${name}.c numbers.c DEVICES serial openmp check opencl cuda)
endforeach()
