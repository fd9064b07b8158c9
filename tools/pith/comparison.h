/* Ratios of times, as the JSON that docs/reports.md describes.
 *
 * A series is the results of one implementation on one device with one thread count, and a case is a workload
 * with its parameters. A comparison sets a series against a baseline series, case by case. Each function
 * takes arrays of checked results, and returns a new array of comparisons, or NULL if memory ran out. */
#ifndef PITH_COMMAND_COMPARISON_H
#define PITH_COMMAND_COMPARISON_H

#include <jansson.h>

/* Pith against each peer, as the baseline, on the same device. */
json_t *compare_peers(json_t *results);

/* Pith on `backend` against Pith on `baseline`, each with the most threads that it was given. */
json_t *compare_backends(json_t *results, const char *baseline, const char *backend);

/* Each series against its like in `baseline`: the one with the same back end and thread count, else the only
 * one with that back end, else the only one of all. */
json_t *compare_files(json_t *baseline, json_t *results);

#endif
