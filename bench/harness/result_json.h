/* Results as JSON, which docs/command.md describes. Every table and file is made from these objects, so what
 * they leave out, such as the speed of a FAIL, appears nowhere. Each function returns a new reference, or
 * NULL if memory ran out. */
#ifndef HARNESS_RESULT_JSON_H
#define HARNESS_RESULT_JSON_H

#include "harness/benchmark.h"
#include "harness/limits/measure.h"
#include "harness/problem.h"
#include "support/json_file.h"

extern const char *const bound_names[]; /* by a workload's `bound` */

json_t *machine_json(void);
json_t *limits_json(const pith_device_info *device, const limits *found);
json_t *outputs_json(const problem *p); /* those of one element */
json_t *result_json(const problem *p, const pith_device_info *device, const result *r);

/* XXH3 of the bytes of each output in turn, seeded with the hash of the one before, or 0. */
uint64_t outputs_digest(const problem *p);

#endif
