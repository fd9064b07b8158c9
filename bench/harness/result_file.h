/* Reading what `pith run` and the benchmarks wrote. `pith compare` and `pith report` both read through here.
 */
#ifndef HARNESS_RESULT_FILE_H
#define HARNESS_RESULT_FILE_H

#include "support/json_file.h"

/* Refuses a file unless every member that those commands use is of its type and in its
 * range. Other members are ignored. On failure *document is NULL. */
outcome read_result_file(const char *path, bool may_be_solve, json_t **document);

/* Whether it is what `pith solve` wrote. */
bool is_solve(const json_t *document);

#endif
