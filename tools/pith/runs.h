/* Which results are of the same thing. `pith compare` and `pith report` both go by this.
 *
 * A case is a workload with its parameters, and a series is one implementation on one device with one thread
 * count. A run is a checked result with both: {"result", "case": KEY, "series": NAME}. For a report it also
 * has a "file" and an "id", and the series' name has a "machine". */
#ifndef PITH_COMMAND_RUNS_H
#define PITH_COMMAND_RUNS_H

#include "support/json_file.h"

/* These three return a new value, or NULL if memory ran out. `machine` may be NULL.
 *
 * The first also takes an entry of `limits`. The third keeps one run for each series and case. */
json_t *series_name(const json_t *result, json_t *machine);
json_t *runs_of(const json_t *results, json_t *machine);
json_t *without_repeats(const json_t *runs);

/* A string that is equal for equal values. It takes `value`. */
json_t *key_of(json_t *value);

/* Of two runs of a case, a failure counts first, then a verified time, then the lower time. */
bool outranks(const json_t *run, const json_t *other);

/* `run` may be NULL. The median is 0 for a FAIL, whatever its file says. */
const char *verdict_of(const json_t *run);
double median_of(const json_t *run);
bool is_pith(const json_t *run);

#endif
