/* Runs command lines as a user would, each test in an empty folder with the built `pith` on its PATH. */
#ifndef TESTS_COMMAND_SHELL_H
#define TESTS_COMMAND_SHELL_H

#include "workloads/fixture.h"

#include <jansson.h>

#define shell_test(function) cmocka_unit_test_setup_teardown(function, enter_empty_folder, remove_folder)
int enter_empty_folder(void **state);
int remove_folder(void **state);

/* What the latest command line printed. */
extern char shell_out[1 << 16], shell_err[1 << 16];

/* Runs a line in sh, and requires this exit status. */
__attribute__((format(printf, 2, 3))) void shell(int status, const char *format, ...);

/* Requires status 2, no results, and one line of message that contains `cause`. */
void assert_refused(const char *line, const char *cause);

/* Standard output as a JSON document of format 1, valid until the next command line. */
json_t *shell_json(void);

/* The member at a path such as "results/0/verdict", which must exist; the second must be a string. */
json_t *json_at(const char *path);
const char *text_at(const char *path);

#endif
