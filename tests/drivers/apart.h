/* Running things in processes of their own, since Pith starts each driver only once. */
#ifndef PITH_TESTS_DRIVERS_APART_H
#define PITH_TESTS_DRIVERS_APART_H

#include "support.h"

#include <sys/types.h>

/* Runs each test in a new process; returns the program's exit status. */
int run_tests_apart(const struct CMUnitTest *tests, size_t count);

/* Runs `work` in a child, which an assertion that fails ends, as does a minute's wait. */
pid_t start_child(void (*work)(void *), void *argument);

/* Its exit status, or -1 if a signal ended it. */
int wait_for_child(pid_t child);

/* Asks in a child, so that the driver does not start here. */
bool is_present(const char *backend);

/* Loads a library, which from then on stands in for any other with its soname. */
void *find_symbol(const char *path, const char *symbol);

#endif
