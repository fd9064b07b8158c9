/* Runs subject.c, and reads what its table, its trace and tool.c say. */
#ifndef TESTS_PROFILE_FINDINGS_H
#define TESTS_PROFILE_FINDINGS_H

#include "command/shell.h"

/* For command lines. Both are built beside the test. */
#define SUBJECT "\"$HELPERS/profile_subject\""
#define TOOL "\"$HELPERS/libprofile_tool.so\""

#define profile_test(function) cmocka_unit_test_setup_teardown(function, find_helpers, remove_folder)
int find_helpers(void **state);

int occurrences(const char *text, const char *part);

/* Number `column`, from 0, of the one line on standard error that ends with two spaces and `name`. */
double table_number(const char *name, int column);

/* Requires valid JSON whose spans nest on each track, and in which an arrow leads from each call that queued
 * work to that work, no earlier. The caller releases it. */
json_t *read_trace(const char *path);

/* How many events have this category and name; the first of them, which must exist. */
int count_events(json_t *trace, const char *category, const char *name);
json_t *first_event(json_t *trace, const char *category, const char *name);

double number_in(json_t *object, const char *key);

#endif
