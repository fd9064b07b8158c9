add_library(smoothing MODULE bridge.c)
target_link_libraries(smoothing PRIVATE Pith::pith)
pith_add_kernels(smoothing kernels.h)
pith_strict(smoothing)

# NumPy comes with the report's matplotlib.
pith_register_test(example_numpy ENVIRONMENT "SMOOTHING_LIBRARY=$<TARGET_FILE:smoothing>" COMMAND sh -c
    "python=$(command -v \"$PITH_PYTHON\" || command -v tools/report/.venv/bin/python3 || command -v python3) &&
     \"$python\" -c 'import numpy' || exit ${PITH_SKIPPED}
     exec \"$python\" -m unittest discover -s examples/numpy")
set_tests_properties(example_numpy PROPERTIES LABELS "once;python")
