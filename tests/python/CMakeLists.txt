# With the modules that scripts/need-python installs. tests/install has the wheel.
foreach(device openmp check cuda)
    pith_register_test(test_python.${device} DEVICE ${device}
        ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python" "CC=${CMAKE_C_COMPILER}" PYTHONDONTWRITEBYTECODE=1 COMMAND sh -c
        "python=$(command -v \"$PITH_PYTHON\" || command -v tools/report/.venv/bin/python3 || command -v python3) &&
         \"$python\" -c 'import pytest, scipy' || exit ${PITH_SKIPPED}
         \"$python\" -c 'import pith._native as n\nif not n.device_counts()[\"${device}\"]: exit(${PITH_SKIPPED})' || exit
         exec \"$python\" -m pytest -q -p no:cacheprovider tests/python")
    set_property(TEST test_python.${device} APPEND PROPERTY LABELS python once)
endforeach()
