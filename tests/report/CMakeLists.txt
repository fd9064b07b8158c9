# The Python that `pith report` would choose runs the tests, which are skipped if it lacks a module.
pith_register_test(test_report ENVIRONMENT "PITH=$<TARGET_FILE:pith_command>" COMMAND sh -c
    "python=$(command -v \"$PITH_PYTHON\" || command -v tools/report/.venv/bin/python3 || command -v python3) &&
     \"$python\" -c 'import matplotlib, jinja2' || exit ${PITH_SKIPPED}
     PYTHONPATH=tools/report exec \"$python\" -m unittest discover -s tests/report")
set_tests_properties(test_report PROPERTIES LABELS python)
