# Pith as a guest: in a process, and on a machine.
pith_add_test(test_pool SOURCES test_pool.c LIBRARIES pith_driver_tests OpenMP::OpenMP_C)
pith_register_test(test_pool.bound COMMAND test_pool bound ENVIRONMENT OMP_PROC_BIND=true OMP_PLACES=threads)

pith_add_test(test_machine SOURCES test_machine.c LIBRARIES pith_test_shell)
target_include_directories(test_machine PRIVATE "${PROJECT_SOURCE_DIR}/src")
target_link_options(test_machine PRIVATE LINKER:--wrap=sysconf LINKER:--wrap=madvise)

# A plain program cannot load a library that needs a sanitizer's own.
if(NOT PITH_SANITIZE)
    pith_add_test(test_plug_ins SOURCES test_plug_ins.c ../build_step/workshop.c LIBRARIES pith_test_shell
        DEVICES openmp opencl cuda)
    add_dependencies(test_plug_ins pith_shared)
    set_property(TEST test_plug_ins.openmp test_plug_ins.opencl test_plug_ins.cuda
        APPEND PROPERTY ENVIRONMENT "PITH_TEST_CC=${CMAKE_C_COMPILER}")
endif()
